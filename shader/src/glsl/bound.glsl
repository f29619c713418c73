
// Bounds a block per invocation, shares out the bricks of the undecided blocks, and lists the
// blocks that then still have undecided bricks.

shared uint open_count;
shared uint open_blocks[GROUP];
// For each of those, a bit per undecided brick.
shared uint open_parts[GROUP];

// Decides some bricks of a block, which fill the box from `low` to `high`, if bounds can.
#if MATERIALS || IDS
bool decide(uint block, uint first_part, uint parts, nl_Position low, nl_Position high) {
#if MATERIALS
    uvec2 solid = uvec2(0);
    for (uint part = first_part; part < first_part + parts; ++part) {
        solid |= load_cell_bits(directory_index(brick_of(block, part)));
    }
    if (solid == uvec2(0)) return true;
#endif
    float[2] bounds = nl_output_bounds(low, high);
    int paint = nl_paint(bounds[0])[0];
    if (paint != nl_paint(bounds[1])[0]) return false;
    for (uint part = first_part; part < first_part + parts; ++part) {
        scratch[paint_of(directory_index(brick_of(block, part)))] = uint(paint);
    }
    return true;
}
#else
bool decide(uint block, uint first_part, uint parts, nl_Position low, nl_Position high) {
    int[2 + DROPPABLE] verdict = nl_classify(low, high);
    bool is_solid = verdict[0] != 0, is_air = verdict[1] != 0;
    if (is_solid || is_air) {
        for (uint part = first_part; part < first_part + parts; ++part) {
            uint at = cell_bits_of(directory_index(brick_of(block, part)));
            scratch[at] = scratch[at + 1] = is_solid ? ~0u : 0u;
        }
    } else if (parts == 1) {
        for (int slot = 0; slot < DROPPABLE; ++slot) {
            scratch[substitutes_of(brick_of(block, first_part)) + slot] = uint(verdict[2 + slot]);
        }
    }
    return is_solid || is_air;
}
#endif

void add_to_work_list(uint block, uint parts) {
    uint item = atomicAdd(scratch[constants.work_list], 1u);
    scratch[work_item_at(item)] = region_index;
    scratch[work_item_at(item) + 1] = block << BLOCK_BRICKS | parts;
    if (item < LAUNCH_WIDTH) atomicMax(launch[constants.launch], item + 1);
    if (item % LAUNCH_WIDTH == 0) atomicMax(launch[constants.launch + 1], item / LAUNCH_WIDTH + 1);
}

void main() {
    if (!enter_share()) return;
    if (LANE == 0) open_count = 0;
    open_parts[LANE] = 0;
    set_up(uvec3(0));

    // Both sizes of box go through one loop, so that the program is compiled once.
    uint boxes = GROUP;
    for (uint first = 0; first < boxes; first += GROUP) {
        bool is_block = first == 0;
        uint box = first + LANE, entry = is_block ? 0 : (box - GROUP) / BLOCK_BRICKS;
        uint block = group_in_region * GROUP + LANE, part = 0;
        if (!is_block && box < boxes) {
            block = open_blocks[entry];
            part = box % BLOCK_BRICKS;
        }
        current = brick_of(block, part) * BRICK_SIDE;
        if (box < boxes && all(lessThan(current, region.size))) {
            box_size = min(uvec3(is_block ? 2 * BRICK_SIDE : BRICK_SIDE), region.size - current);
            uint parts = is_block ? BLOCK_BRICKS : 1;
            if (!decide(block, part, parts, position_of(current), position_of(current + box_size - 1))) {
                if (is_block) open_blocks[atomicAdd(open_count, 1u)] = block;
                else atomicOr(open_parts[entry], 1u << part);
            }
        }
        barrier();
        boxes = GROUP + open_count * BLOCK_BRICKS;
    }
    if (open_parts[LANE] != 0) add_to_work_list(open_blocks[LANE], open_parts[LANE]);
}
