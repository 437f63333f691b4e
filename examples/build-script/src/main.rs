//! Prints what `build.rs` has translated. The program itself does not depend on spvx.

const VERTEX: &str = include_str!(concat!(env!("OUT_DIR"), "/scene.vert"));
const FRAGMENT: &str = include_str!(concat!(env!("OUT_DIR"), "/scene.frag"));
/// The name of each block and sampler, and where to bind it.
const SLOTS: &[(&str, u32)] = include!(concat!(env!("OUT_DIR"), "/slots.rs"));

fn main() {
    println!("{VERTEX}\n{FRAGMENT}");
    for (name, slot) in SLOTS {
        println!("// bind {name} at {slot}");
    }
}

#[test]
fn the_sources_declare_what_is_to_be_bound() {
    assert!([VERTEX, FRAGMENT].iter().all(|source| source.starts_with("#version 300 es")));
    assert!(!SLOTS.is_empty() && SLOTS.iter().all(|(name, _)| VERTEX.contains(name) || FRAGMENT.contains(name)));
}
