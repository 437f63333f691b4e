//! Gives the shared library a name of its own, so that a program does not record the path that it was linked from.

fn main() {
    let is = |key: &str, value: &str| std::env::var(format!("CARGO_CFG_TARGET_{key}")).is_ok_and(|own| own == value);
    if is("VENDOR", "apple") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libspvx_c.dylib");
    } else if is("FAMILY", "unix") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libspvx_c.so");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
