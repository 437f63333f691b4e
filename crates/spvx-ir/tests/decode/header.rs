//! Byte order, versions and the id bound.

use spvx_ir::{Binary, ErrorKind};
use spvx_testkit::{Assembly, Fixture};

fn assembly() -> Assembly {
    Assembly::new(&Fixture::text("%file = OpString \"shader.frag\"", "OpReturn"))
}

#[test]
fn either_byte_order_gives_the_same_words_and_strings() {
    let assembly = assembly();
    for order in [u32::to_le_bytes, u32::to_be_bytes] {
        let binary = Binary::from_bytes(
            &Vec::from_iter(assembly.words.iter().copied().flat_map(order)),
            spvx_ir::Limits::DEFAULT,
        )
        .unwrap();
        assert_eq!(binary.words(), assembly.words);
        assert_eq!(binary.instruction(assembly.offset("%file")).unwrap().text(1).as_deref(), Some("shader.frag"));
    }
}

#[test]
fn versions_up_to_1_6_are_read() {
    let mut assembly = assembly();
    for minor in 0..=6 {
        assembly.words[1] = 1 << 16 | u32::from(minor) << 8;
        assert_eq!(assembly.decode().unwrap().binary.version(), (1, minor));
    }
    assembly.words[1] = 0x0001_0700;
    let error = assembly.decode().unwrap_err();
    assert_eq!((error.kind(), error.offset()), (ErrorKind::Unsupported, 1));
}

#[test]
fn what_is_no_module_is_refused() {
    let bytes = assembly().bytes();
    for input in [&[][..], b"#version 450\nvoid main() {}\n", &bytes[..16], &bytes[..21], &bytes[4..]] {
        assert_eq!(
            Binary::from_bytes(input, spvx_ir::Limits::DEFAULT).unwrap_err().kind(),
            ErrorKind::Invalid,
            "{input:?}"
        );
    }
}

#[test]
fn padding_at_the_end_is_ignored() {
    let mut assembly = assembly();
    assembly.words.extend([0; 3]);
    assert_eq!(assembly.decode().unwrap().functions.len(), 1);
}

#[test]
fn a_huge_bound_or_id_allocates_nothing_huge() {
    let mut assembly = Assembly::new("%int = OpTypeInt 32 1  %seven = OpConstant %int 7");
    let id = assembly.offset("%seven") as usize + 2;
    (assembly.words[3], assembly.words[id]) = (u32::MAX, spvx_ir::Limits::DEFAULT.id_bound - 1);
    let module = assembly.decode().unwrap();
    assert_eq!(Vec::from_iter(module.values().map(|value| module.result_id(value))), [Some(assembly.words[id])]);
}
