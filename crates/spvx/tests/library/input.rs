//! Files as users have them.

use spvx::{ErrorKind, Module};
use spvx_testkit::Assembly;

use crate::{TARGETS, assert_has, options, shader, translated};

#[test]
fn byte_order_padding_alignment_and_words_make_no_difference() {
    let clean = shader("lighting.frag");
    let mut swapped = clean.clone();
    swapped.chunks_mut(4).for_each(<[u8]>::reverse);
    let words: Vec<u32> = clean.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    for target in TARGETS {
        let expected = translated("lighting.frag", target);
        for (bytes, (before, after)) in [&clean, &swapped]
            .into_iter()
            .flat_map(|bytes| [(0, 0), (1, 0), (0, 1), (3, 4096)].map(|zeros| (bytes, zeros)))
        {
            let file = [&vec![0; before], bytes, &vec![0; after]].map(Vec::as_slice).concat();
            let found = spvx::translate(&file[before..], &options(target)).unwrap();
            assert_eq!((found.source(), found.manifest()), (expected.source(), expected.manifest()));
        }
        assert_eq!(spvx::translate_words(&words, &options(target)).unwrap().source(), expected.source());
        assert_eq!(
            Module::from_words(&words).unwrap().translate(&options(target)).unwrap().source(),
            expected.source()
        );
    }
}

#[test]
fn what_is_no_module_is_called_by_its_name() {
    let glsl = "// A licence.\r\n#version 450\r\nvoid main() {}\r\n";
    let wide: Vec<u8> = "\u{feff}".encode_utf16().chain(glsl.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let kernel = Assembly::new("OpCapability Addresses  OpCapability Kernel").bytes();
    let files: [(&[u8], &[&str]); 13] = [
        (b"", &["empty"]),
        (b"; SPIR-V\n; Version: 1.0\nOpCapability Shader\n", &["assembly text", "spirv-as"]),
        (b"\xef\xbb\xbf   OpCapability Shader\n OpName %4 \"gl_Position\"", &["assembly text", "spirv-as"]),
        (glsl.as_bytes(), &["GLSL source", "glslang"]),
        (&wide, &["GLSL source"]),
        (b"void main() { gl_FragColor = vec4(1.0); }", &["GLSL source"]),
        (b"float4 main() : SV_Target { return 1; }", &["HLSL source", "dxc -spirv"]),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n", &["Git LFS pointer", "git lfs pull"]),
        (b"DXBC\x01\x02\x03\x04\0\0\0\0SV_Target", &["DXBC or DXIL container"]),
        (&kernel, &["OpenCL kernel"]),
        (b"__kernel void add(__global float4 *out) {}", &["OpenCL kernel"]),
        (b"{0x07230203,0x00010000}", &["written out as numbers"]),
        (b"\x89PNG\r\n\x1a\n layout", &["magic number"]),
    ];
    for (file, parts) in files {
        assert_has(&Module::parse(file).unwrap_err().diagnostic().render("file"), parts, &[]);
    }
}

#[test]
fn a_module_cut_anywhere_is_called_truncated() {
    for name in ["point-size.vert", "lighting.frag"] {
        let bytes = shader(name);
        for length in (1..bytes.len()).filter(|length| length % 4 == 0 || length % 7 == 1) {
            let error = Module::parse(&bytes[..length]).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Invalid);
            assert!(error.to_string().contains("truncated"), "{length} bytes of {name}: {error}");
        }
    }
}
