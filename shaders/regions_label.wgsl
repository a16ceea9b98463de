// Makes each run a region of its own, or part of death if it holds a dead cell.

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let work = task(id);
    if !work.exists || (ends_band(work.pair) && job.arguments.y == 1u) {
        return;
    }
    let pair = load_pair(work.column, work.pair);
    let cells = pair.upper | pair.lower;
    let first = first_node(work.column, work.pair);
    var starts = run_starts(cells);
    while any(starts != vec4u()) {
        let start = take_bit(&starts);
        let node = first + start.x * 16u + start.y / 2u;
        let run = fill_east(1u << start.y, cells[start.x]);
        atomicStore(&parents[node], select(node, DEATH, (run & pair.dead[start.x]) != 0u));
    }
}
