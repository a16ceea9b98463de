// Makes each run of cells in one band a region of its own, or part of death if it holds a dead
// cell. This is the first stage of union-find, which `flood/regions.wgsl` explains. On a band's
// second visit, its last pair of rows keeps the labels that it already has.
//
// `src/engine/gpu/regions.rs` drives it, and defines only the constants of the imported files.

#import flood/regions

fn work(invocation: u32) {
    let task = task_of(invocation);
    if !task.exists || (ends_band(task.pair) && job.parameters.is_second_visit == 1u) {
        return;
    }
    let pair = load_pair(task.column, task.pair);
    let cells = pair.upper | pair.lower;
    let first = first_node(task.column, task.pair);
    var starts = run_starts(cells);
    while any(starts != vec4u()) {
        let start = take_bit(&starts);
        let node = first + start.x * 16u + start.y / 2u;
        let run = fill_east(1u << start.y, cells[start.x]);
        atomicStore(&parents[node], select(node, DEATH, (run & pair.dead[start.x]) != 0u));
    }
}
