// Writes one band of the board to the other texture, without the runs of cells whose root is death.
// This is the last stage of union-find, which `flood/regions.wgsl` explains.
//
// `src/engine/gpu/regions.rs` drives it, and defines only the constants of the imported files.

#import flood/regions

@group(1) @binding(3) var destination: texture_storage_2d<rgba32uint, write>;

fn work(invocation: u32) {
    let task = task_of(invocation);
    if !task.exists {
        return;
    }
    let pair = load_pair(task.column, task.pair);
    let runs = pair.upper | pair.lower;
    let first = first_node(task.column, task.pair);
    var starts = run_starts(runs);
    var seeds = vec4u();
    while any(starts != vec4u()) {
        let start = take_bit(&starts);
        let is_doomed = find_root(first + start.x * 16u + start.y / 2u) == DEATH;
        seeds |= vec4u(vec4(0u, 1u, 2u, 3u) == vec4(start.x)) * (u32(is_doomed) << start.y);
    }
    var doomed: vec4u;
    #for word in 4
    doomed[word] = fill_east(seeds[word], runs[word]);
    #end

    #for half in 2
    let y = 2u * task.pair + half;
    let cells = load_cells(task.column, y);
    let dying = doomed & cells.mortal;
    if y < HEIGHT {
        textureStore(destination, place(task.column, y), cells.alive & ~dying);
        textureStore(destination, place(task.column, y + HEIGHT), cells.barriers & ~dying);
    }
    #end
}
