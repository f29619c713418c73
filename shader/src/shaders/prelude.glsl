
// A position in 32.32 fixed point.
struct nl_Position { ivec3 whole; ivec3 fraction; };

// Where a field is sampled, and for bounds within what radius. It is at home if its anchors are
// those that were hoisted.
struct nl_Site { int field; ivec3 anchors; vec3 local; float radius; bool at_home; };

// Where anchors lie on an octave's lattice.
struct nl_Base { ivec3 cell; vec3 offset; };

// A field's active octaves, and its total before them.
struct nl_Octaves { int first; int end; float start; };

// Whether a sum's remaining octaves cannot change the density's sign, and a value to use if so.
struct nl_Outlook { bool is_decided; float substitute; };

int nl_multiply_high(int a, int b) {
    int high, low;
    imulExtended(a, b, high, low);
    return high;
}

// A source's levels at one level of detail: how many to compute, how many of those count in full,
// how much the last one counts, and how far they all can move a cell.
struct nl_Levels { int count; int whole; float presence; float reach; };
