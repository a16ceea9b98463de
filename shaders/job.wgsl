// The entry point of every compute stage. The stage defines `work`, which gets the invocation's number
// within the whole pass.
//
// The host defines: WORKGROUP.

struct Job {
    // A pass over a large board is split between submissions; this one starts here.
    first_workgroup: u32,
    // Differs from one submission to the next.
    stamp: u32,
    // Each stage says what it expects in these.
    arguments: vec4u,
    more_arguments: vec4u,
}

@group(0) @binding(0) var<uniform> job: Job;
// Each workgroup adds the stamp when it is done. A driver may drop work and report no error, so the
// host believes only this sum.
@group(1) @binding(0) var<storage, read_write> receipt: atomic<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    work(job.first_workgroup * WORKGROUP + id.x);
    if id.x % WORKGROUP == 0u {
        atomicAdd(&receipt, job.stamp);
    }
}
