//! Gives the Windows program its icon, its version and its manifest. On other systems it does nothing.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "app")]
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "windows") {
        add_windows_resources();
    }
}

#[cfg(feature = "app")]
fn add_windows_resources() {
    let [icon, manifest] = ["assets/soupglass.ico", "assets/soupglass.manifest"];
    println!("cargo::rerun-if-changed={icon}\ncargo::rerun-if-changed={manifest}");
    let compiled = winresource::WindowsResource::new()
        .set_icon(icon)
        .set_manifest_file(manifest)
        .set("ProductName", "Soupglass")
        // Windows shows this as the program's name, in "Open with" and in the Task Manager.
        .set("FileDescription", "Soupglass")
        .set("OriginalFilename", "soupglass.exe")
        .compile_for("soupglass");
    // The program works without them, so a missing resource compiler must not stop an installation.
    if let Err(error) = compiled {
        println!("cargo::warning=soupglass.exe gets no icon or version: {error}");
    }
}
