// The functions `ground_...` and the constants SIDE and STEP come before this text.

// The place of a vertex of the mesh, and its height in y.
fn displaced(corner: vec2u) -> vec3f {
    // Both factors are small whole numbers, so the product is the CPU's.
    let place = vec2f(corner) * STEP;
    return vec3(place.x, ground_at(place, ground_defaults()).o_value, place.y);
}

struct Vertex {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
}

// An instance is a row of the mesh, as a strip of triangles.
@vertex
fn mesh_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) row: u32) -> Vertex {
    var world = displaced(vec2(index / 2, row + index % 2));
    let around = vec3(world.x, max(world.y, 0.0), world.z) / (f32(SIDE) * STEP) - vec3(0.5, 0.0, 0.5);
    let away = (around.x + around.z) * 0.7;
    let clip = vec4((around.x - around.z) * 0.97, away * 0.95 + around.y * 2.0 - 0.08, 0.5 + away * 0.5, 1.0);
    return Vertex(clip, world);
}

@fragment
fn mesh_fragment(vertex: Vertex) -> @location(0) vec4f {
    let height = vertex.world.y;
    let facing = normalize(cross(dpdy(vertex.world), dpdx(vertex.world)));
    let normal = facing * sign(facing.y);
    var land = mix(vec3(0.55, 0.5, 0.3), vec3(0.1, 0.3, 0.07), smoothstep(2.0, 10.0, height));
    land = mix(land, vec3(0.25, 0.21, 0.18), smoothstep(35.0, 70.0, height));
    land = mix(land, vec3(0.9), smoothstep(85.0, 100.0, height));
    land *= 0.25 + 0.9 * max(dot(normal, normalize(vec3(-0.7, 0.7, 0.2))), 0.0);
    let sea = mix(vec3(0.01, 0.06, 0.2), vec3(0.05, 0.3, 0.45), smoothstep(-50.0, 0.0, height));
    return vec4(select(land, sea, height < 0.0), 1.0);
}

struct Dot {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) bits: u32,
}

// Draws each vertex as one pixel that holds the bits of its height.
@vertex
fn height_vertex(@builtin(vertex_index) column: u32, @builtin(instance_index) row: u32) -> Dot {
    let pixel = (vec2(f32(column), f32(row)) + 0.5) / f32(SIDE) * 2.0 - 1.0;
    return Dot(vec4(pixel.x, -pixel.y, 0.0, 1.0), bitcast<u32>(displaced(vec2(column, row)).y));
}

@fragment
fn height_fragment(drawn: Dot) -> @location(0) u32 {
    return drawn.bits;
}
