//! Two ways to damage a module: as a disk or a network would, and as a faulty producer would.

use fastrand::Rng;
use spirv::Op;
use spvx_ir::{Binary, Definitions, Limits, OperandKind, RawInstruction};

const HEADER_WORDS: usize = 5;

/// Numbers at which sizes, indices and counts tend to go wrong.
const EDGES: [u32; 16] = [0, 1, 2, 3, 4, 8, 16, 31, 32, 64, 255, 1 << 16, 1 << 28, (1 << 31) - 1, 1 << 31, u32::MAX];

/// One to three changes, most of which leave the module well formed, so that they get past the decoder.
pub fn any(original: &[u8], random: &mut Rng) -> Vec<u8> {
    (0..random.u8(1..=3)).fold(original.to_vec(), |module, _| {
        let well_formed = (random.u8(..5) > 0).then(|| operands(&module, random)).flatten();
        well_formed.unwrap_or_else(|| bytes(module, random))
    })
}

pub fn bytes(mut bytes: Vec<u8>, random: &mut Rng) -> Vec<u8> {
    let Some((at, other)) = random.choice(0..bytes.len() / 4).zip(random.choice(0..bytes.len() / 4)) else {
        return bytes;
    };
    let (at, other) = (4 * at, 4 * other);
    match random.u8(..8) {
        0 => bytes[at + random.usize(..4)] ^= 1 << random.u8(..8),
        1 => random.fill(&mut bytes[at..at + 4]),
        2 => bytes[at..at + 4].fill(if random.bool() { 0 } else { 0xff }),
        3 => drop(bytes.drain(at..at + 4)),
        4 => bytes.truncate(at + random.usize(..4)),
        5 => bytes.copy_within(other..other + 2, at),
        _ => bytes[at] = bytes[at].wrapping_add_signed(random.i8(-3..=3)),
    }
    bytes
}

/// Changes an id, a literal, an opcode or the place of an instruction. `None` unless `bytes` are well formed.
pub fn operands(bytes: &[u8], random: &mut Rng) -> Option<Vec<u8>> {
    let binary = Binary::from_bytes(bytes, Limits::DEFAULT).ok()?;
    let (definitions, all) = (Definitions::new(&binary), binary.instructions().collect::<Result<Vec<_>, _>>().ok()?);
    let mut list: Vec<Vec<u32>> =
        all.iter().map(|raw| binary.words()[raw.offset as usize..raw.end() as usize].to_vec()).collect();
    // Types, decorations and modes are few, but have the most say.
    let declarations = all.iter().position(|raw| raw.is(Op::Function)).filter(|_| random.bool()).unwrap_or(all.len());
    let at = (0..4)
        .filter_map(|_| random.choice(0..declarations))
        .find(|&at| !all[at].is(Op::Name) && !all[at].is(Op::MemberName))?;
    let (raw, other) = (all[at], random.usize(..all.len()));
    match random.u8(..16) {
        0 => drop(list.remove(at)),
        1 => list.swap(at, (at + random.usize(1..4)).min(all.len() - 1)),
        2 => {
            let copy = if raw.result().is_some() { list.remove(at) } else { list[at].clone() };
            list.insert(other.min(list.len()), copy);
        }
        3 => list[at][0] = u32::from(raw.opcode.wrapping_add_signed(random.i16(-6..=6))),
        4 => list[at][0] = all[other].opcode.into(),
        5 if !raw.operands.is_empty() && random.bool() => drop(list[at].pop()),
        5 => list[at].extend(random.choice(raw.operands)),
        _ => {
            let operand = random.choice(
                definitions.operands(raw).filter(|operand| operand.kind != OperandKind::IdResult).collect::<Vec<_>>(),
            )?;
            let old = operand.words[0];
            list[at][1 + operand.index] = match operand.id().and_then(|id| definitions.get(id)) {
                Some(definition) => similar_id(&all, definition, random)?,
                None => literal(old, random),
            };
        }
    }
    for words in &mut list {
        words[0] = (words.len() as u32) << 16 | words[0] & 0xFFFF;
    }
    let words = binary.words()[..HEADER_WORDS].iter().chain(list.iter().flatten());
    Some(words.flat_map(|word| word.to_le_bytes()).collect())
}

/// Most often one of the same type or from the same kind of instruction, which the checks may well let pass.
fn similar_id(all: &[RawInstruction<'_>], old: RawInstruction<'_>, random: &mut Rng) -> Option<u32> {
    let likeness = random.u8(..6);
    let is_similar = |raw: &&RawInstruction<'_>| match likeness {
        0 => true,
        1 | 2 => raw.opcode == old.opcode,
        _ => raw.result_type() == old.result_type() && raw.is(Op::Label) == old.is(Op::Label),
    };
    random.choice(all.iter().filter(is_similar).filter_map(RawInstruction::result).collect::<Vec<_>>())
}

fn literal(old: u32, random: &mut Rng) -> u32 {
    match random.u8(..4) {
        0 => EDGES[random.usize(..EDGES.len())],
        1 => old.wrapping_add_signed(random.i32(-4..=4)),
        2 => old ^ 1 << random.u32(..32),
        // The enumerants of the core.
        _ => random.u32(..48),
    }
}
