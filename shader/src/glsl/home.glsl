
// A position near a workgroup's samples, and where its anchors lie on each octave's lattice.
#if HOISTED_OCTAVES > 0
nl_Position nl_home;
shared ivec4 nl_home_cells[HOISTED_OCTAVES];
shared ivec4 nl_home_offsets[HOISTED_OCTAVES];
#endif
