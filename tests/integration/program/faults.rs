//! Tests the program on a machine that lacks something or fails: no display, no GPU, too little
//! memory, a full disk or a closed pipe. Exit status 3 blames the machine, and 2 blames the input.
//! Failures of a GPU driver are tested in `gpu_faults.rs`.

use super::runner::Sandbox;
use crate::skip::or_skip;

#[test]
fn without_a_display_the_window_says_what_to_do() {
    Sandbox::new()
        .run("--size 8")
        .fails(3, &["no display", "soupglass run"]);
}

#[test]
fn without_an_adapter_gpu_refuses_and_auto_computes() {
    let run =
        |arguments: &str| Sandbox::new().shell(&format!("WGPU_BACKEND=dx12 soupglass {arguments}"));
    run("run --size 8 --engine gpu").fails(
        3,
        &["no GPU adapter", "mesa-vulkan-drivers", "--engine cpu"],
    );
    assert_eq!(run("run --size 8 --json").ok().json()["engine"], "cpu");
}

#[test]
fn an_adapter_without_compute_refuses_and_auto_computes() {
    let old_gl = "WGPU_BACKEND=gl LIBGL_ALWAYS_SOFTWARE=1 MESA_GL_VERSION_OVERRIDE=3.3 MESA_GLSL_VERSION_OVERRIDE=330 MESA_EXTENSION_OVERRIDE=-GL_ARB_compute_shader";
    let run = |arguments: &str| Sandbox::new().shell(&format!("{old_gl} soupglass {arguments}"));
    let listed = run("adapters").ok().stdout;
    if or_skip(
        "Mesa's GL driver",
        if listed.contains("no compute") {
            Ok(())
        } else {
            Err(listed)
        },
    )
    .is_some()
    {
        run("run --size 8 --engine gpu").fails(3, &["no compute shaders", "--engine cpu"]);
        assert_eq!(run("run --size 8 --json").ok().json()["engine"], "cpu");
    }
}

#[test]
fn what_cannot_fit_in_4_gib_is_refused() {
    let capped = |script: &str| {
        Sandbox::new().shell(&format!("ulimit -v 4194304; set +o pipefail; {script}"))
    };
    capped("soupglass run --size 200000").fails(3, &["needs 10.6 GiB", "is available"]);
    capped("soupglass run --size 200000 --rule barrier --engine cpu").fails(3, &["needs 23.3 GiB"]);
    capped("echo 'x = 1, y = 1, rule = B3/S23:T900000,900000 o!' | soupglass run")
        .fails(3, &["900000 x 900000", "is available"]);
    capped("printf 'P4 900000 900000 ' | soupglass run")
        .fails(3, &["900000 x 900000", "is available"]);
    capped("printf '900000 900000\\n*.\\n' | soupglass run").fails(2, &["line 2"]);
    capped("echo '999999999999o!' | soupglass run").fails(3, &["is available"]);
    capped("head -c 1000000 /dev/zero | tr '\\0' '[' | soupglass run").fails(2, &["nested"]);
    // The input is one gzip member that unpacks to 16 MiB, repeated without end.
    capped("head -c 16777216 /dev/zero | tr '\\0' . | gzip -9 > part; while cat part; do :; done | soupglass run")
        .fails(2, &["gzip data too large"]);
}

#[test]
fn no_shape_of_board_escapes_the_memory_check() {
    for size in ["1000000000x1", "1x1000000000", "600000000x3"] {
        for rule in ["/2/3", "barrier"] {
            let script = format!(
                "ulimit -v 1500000; soupglass run --size {size} --rule {rule} --engine cpu"
            );
            Sandbox::new()
                .shell(&script)
                .fails(3, &[&size.replace('x', " x "), "is available"]);
        }
    }
}

#[test]
fn a_containers_memory_limit_counts_and_its_page_cache_does_not() {
    let sandbox = Sandbox::new();
    let mounted =
        sandbox.shell("unshare --map-root-user --mount mount -t tmpfs none /sys/fs/cgroup");
    if or_skip(
        "mount namespaces",
        if mounted.status == Some(0) {
            Ok(())
        } else {
            Err(mounted.stderr)
        },
    )
    .is_none()
    {
        return;
    }
    let inside = "mount -t tmpfs none /sys/fs/cgroup; cd /sys/fs/cgroup
        echo 1073741824 > memory.max; echo 1000000000 > memory.current; echo anon 104857600 > memory.stat
        soupglass run --size 100000";
    sandbox.write("inside.sh", inside);
    sandbox
        .shell("unshare --map-root-user --mount bash -e inside.sh")
        .fails(3, &["needs 2.7 GiB", "924.0 MiB is available"]);
}

#[test]
fn the_limit_of_a_service_counts_though_it_is_not_the_root_group() {
    let sandbox = Sandbox::new();
    let mounted = sandbox.shell("unshare --map-root-user --mount mount -t tmpfs none /proc");
    if or_skip(
        "mount namespaces",
        if mounted.status == Some(0) {
            Ok(())
        } else {
            Err(mounted.stderr)
        },
    )
    .is_none()
    {
        return;
    }
    // The script makes a `/proc` that holds only this process, and puts the process in a cgroup
    // with a memory limit.
    let inside =
        "mkdir -p groups/service proc/$$; cp /proc/meminfo /proc/stat proc; cp /proc/$$/{stat,statm,status} proc/$$; cp /proc/uptime proc
        echo 0::/service > proc/$$/cgroup; echo \"1 1 0:1 / $PWD/groups rw - cgroup2 cgroup2 rw\" > proc/$$/mountinfo
        touch groups/cgroup.controllers; (cd groups/service; echo 1073741824 > memory.max; echo 1000 > memory.current; echo anon 0 > memory.stat)
        mount --bind proc /proc; exec soupglass run --size 100000";
    sandbox.write("inside.sh", inside);
    sandbox
        .shell("unshare --map-root-user --mount bash -e inside.sh")
        .fails(3, &["1.0 GiB is available"]);
}

#[test]
fn a_system_that_reports_no_memory_at_all_still_runs_a_large_board() {
    let script = "SOUPGLASS_FAULT=memory-unknown soupglass run --size 16384 --fill empty --engine cpu --json";
    assert_eq!(Sandbox::new().shell(script).ok().json()["generation"], 1);
}

#[test]
fn a_failed_save_leaves_the_old_file_whole() {
    let sandbox = Sandbox::new();
    sandbox.write("old.rle", "o!");
    // A limit on the size of files simulates a full disk.
    sandbox
        .shell("ulimit -f 8; soupglass run --size 2000 -o old.rle")
        .fails(3, &["old.rle", "cannot write"]);
    assert_eq!(sandbox.files(), ["old.rle"]);
    assert_eq!(sandbox.read("old.rle"), "o!");

    sandbox
        .run("run --size 8 -o /dev/full")
        .fails(3, &["cannot write"]);
    // Not even root can create a file in `/proc`. The run would take for ever, so the path must be
    // refused before it starts.
    sandbox
        .run("run --size 8 --generations 2^99 -o /proc/out.rle")
        .fails(3, &["cannot write"]);
}

#[test]
fn saving_follows_links_and_keeps_permissions() {
    let script = "echo o! > real.rle; chmod 640 real.rle; ln -s real.rle link.rle
        soupglass run --size 2 --density 1 --edges dead -o link.rle; test -L link.rle; stat -c %a real.rle; tail -1 real.rle";
    assert_eq!(Sandbox::new().shell(script).ok().stdout, "640\n2o$2o!\n");
}

#[test]
fn pipes_work_and_a_closed_one_ends_the_program_quietly() {
    let sandbox = Sandbox::new();
    let script = "mkfifo pipe; soupglass run --size 2 --density 1 --edges dead --format rows -o pipe & cat pipe; wait $!";
    assert_eq!(sandbox.shell(script).ok().stdout, "**\n**\n");
    let ran = sandbox
        .shell("soupglass run --size 2000 --seed 1 --engine cpu --format cells | head -c 1")
        .ok();
    assert_eq!((ran.stdout.len(), ran.stderr.as_str()), (1, ""));
}

#[test]
fn a_reader_that_goes_away_changes_neither_a_verdict_nor_a_saved_file() {
    let sandbox = Sandbox::new();
    sandbox.write("other.rle", "x = 1, y = 1, rule = B3/S23:T64,64\no!");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut compare =
        sandbox.command("compare --size 64 --seed 1 --engines cpu --expect other.rle");
    assert_eq!(compare.stdout(writer).status().unwrap().code(), Some(1));

    sandbox.shell("soupglass run --size 8 --seed 1 --generations 50000 --stats /dev/stdout -o p.rle | head -2").ok();
    assert!(sandbox.read("p.rle").contains("Gen=50000"));
    sandbox
        .shell("soupglass run --size 8 --generations 2^99 --stats /dev/stdout | head -2")
        .ok();
}

#[test]
fn a_run_that_fails_names_the_generation_that_it_reached() {
    Sandbox::new()
        .pipe(
            "run --memory 100K --generations 100000",
            "x=2,y=4,rule=B2/S\n2o$2o$o$3o!",
        )
        .fails(3, &["at generation ", "raise --memory"]);
}
