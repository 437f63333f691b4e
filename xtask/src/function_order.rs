//! Orders the functions of a WebAssembly module so that it compresses well.
//!
//! gzip finds a repetition only within 32 KB, and the linker leaves the copies of a generic function far apart. So each
//! place goes to the function that has the most in common with the code just before it.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::convert::Infallible;

use anyhow::{Result, bail};
use rustc_hash::FxHashMap;
use wasm_encoder::reencode::{self, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{CodeSectionReader, FunctionBody, FunctionSectionReader, Operator, Parser, Payload};

const WINDOW_BYTES: usize = 32_000;
/// Functions are compared by their *phrases*: the runs of this many bytes.
const PHRASE_BYTES: usize = 6;
/// A phrase that more functions have is likely to be in the window anyway.
const MAX_USERS: usize = 60;
/// Keeps a function with only a few phrases from counting as a perfect match.
const SPARE_PHRASES: usize = 30;
/// The indices that fit in one byte. They go to the functions that are called from the most places.
const SHORT_INDICES: usize = 128;

/// The same module, with its functions in another order.
pub fn improve(module: &[u8]) -> Result<Vec<u8>> {
    let mut bodies = Vec::new();
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::ImportSection(_) => bail!("a module with imports numbers its functions differently"),
            Payload::CodeSectionEntry(body) => bodies.push(body),
            _ => {}
        }
    }
    let mut improved = Module::new();
    Renumbering::new(choose_order(&bodies)?).parse_core_module(&mut improved, Parser::new(0), module)?;
    Ok(improved.finish())
}

fn choose_order(bodies: &[FunctionBody<'_>]) -> Result<Vec<usize>> {
    let (mut window, mut order) = (Window::new(bodies), Vec::new());
    let mut most_called = by_calls(bodies)?;
    let others = most_called.split_off(SHORT_INDICES.min(bodies.len()));
    for mut left in [most_called, others] {
        while let Some(best) = (0..left.len()).max_by_key(|&position| window.likeness(left[position])) {
            let function = left.remove(best);
            window.push(function);
            order.push(function);
        }
    }
    Ok(order)
}

/// The functions, with the one that is called from the most places first.
fn by_calls(bodies: &[FunctionBody<'_>]) -> Result<Vec<usize>> {
    let mut calls = vec![0; bodies.len()];
    for body in bodies {
        for operator in body.get_operators_reader()? {
            if let Operator::Call { function_index } = operator? {
                calls[function_index as usize] += 1;
            }
        }
    }
    let mut functions = Vec::from_iter(0..bodies.len());
    functions.sort_by_key(|&function| Reverse(calls[function]));
    Ok(functions)
}

/// The functions that were placed last, and what every function has in common with them.
struct Window {
    functions: Vec<Function>,
    phrases: Vec<Phrase>,
    placed: VecDeque<usize>,
    bytes: usize,
}

struct Function {
    bytes: usize,
    phrases: Vec<usize>,
    phrases_in_window: usize,
}

struct Phrase {
    users: Vec<usize>,
    users_in_window: usize,
}

impl Window {
    fn new(bodies: &[FunctionBody<'_>]) -> Self {
        let (mut functions, mut users) = (Vec::new(), FxHashMap::<_, Vec<usize>>::default());
        for (index, body) in bodies.iter().map(FunctionBody::as_bytes).enumerate() {
            functions.push(Function { bytes: body.len(), phrases: Vec::new(), phrases_in_window: 0 });
            for phrase in body.windows(PHRASE_BYTES) {
                let users = users.entry(phrase).or_default();
                if users.last() != Some(&index) {
                    users.push(index);
                }
            }
        }
        let mut phrases = Vec::new();
        for users in users.into_values().filter(|users| (2..=MAX_USERS).contains(&users.len())) {
            users.iter().for_each(|&user| functions[user].phrases.push(phrases.len()));
            phrases.push(Phrase { users, users_in_window: 0 });
        }
        Self { functions, phrases, placed: VecDeque::new(), bytes: 0 }
    }

    /// The share of a function's phrases that the window has, in 65,536ths.
    fn likeness(&self, function: usize) -> usize {
        let Function { phrases, phrases_in_window, .. } = &self.functions[function];
        (phrases_in_window << 16) / (phrases.len() + SPARE_PHRASES)
    }

    fn push(&mut self, function: usize) {
        self.placed.push_back(function);
        self.count(function, 1);
        while self.bytes - self.functions[self.placed[0]].bytes > WINDOW_BYTES {
            self.count(self.placed[0], -1);
            self.placed.pop_front();
        }
    }

    /// Counts a function that enters the window, with a `change` of 1, or that leaves it, with -1.
    fn count(&mut self, function: usize, change: isize) {
        self.bytes = self.bytes.strict_add_signed(change * self.functions[function].bytes.cast_signed());
        for phrase in self.functions[function].phrases.clone() {
            let Phrase { users, users_in_window } = &mut self.phrases[phrase];
            let was_absent = *users_in_window == 0;
            *users_in_window = users_in_window.strict_add_signed(change);
            if was_absent || *users_in_window == 0 {
                for &user in users.iter() {
                    let count = &mut self.functions[user].phrases_in_window;
                    *count = count.strict_add_signed(change);
                }
            }
        }
    }
}

struct Renumbering {
    /// The old index of each function.
    order: Vec<usize>,
    new_indices: Vec<u32>,
}

impl Renumbering {
    fn new(order: Vec<usize>) -> Self {
        let mut new_indices = vec![0; order.len()];
        for (new, &old) in (0..).zip(&order) {
            new_indices[old] = new;
        }
        Self { order, new_indices }
    }

    fn arrange<T: Clone>(&self, items: impl IntoIterator<Item = wasmparser::Result<T>>) -> Reencoded<Vec<T>> {
        let items: Vec<T> = items.into_iter().collect::<Result<_, _>>()?;
        Ok(self.order.iter().map(|&old| items[old].clone()).collect())
    }
}

type Reencoded<T = ()> = Result<T, reencode::Error>;

impl Reencode for Renumbering {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Reencoded<u32> {
        Ok(self.new_indices[old as usize])
    }

    fn parse_function_section(&mut self, section: &mut FunctionSection, types: FunctionSectionReader<'_>) -> Reencoded {
        for ty in self.arrange(types)? {
            section.function(ty);
        }
        Ok(())
    }

    fn parse_code_section(&mut self, section: &mut CodeSection, bodies: CodeSectionReader<'_>) -> Reencoded {
        self.arrange(bodies)?.into_iter().try_for_each(|body| self.parse_function_body(section, body))
    }
}

#[cfg(test)]
mod tests {
    use wasm_encoder::{ExportKind, ExportSection, Instruction, TypeSection, ValType};

    use super::*;

    /// Function `i` has the type `types[i]` and the one instruction `code[i]`.
    fn module(types: [u32; 3], code: [Instruction<'_>; 3], exported: u32) -> Vec<u8> {
        let (mut signatures, mut exports) = (TypeSection::new(), ExportSection::new());
        let (mut functions, mut bodies) = (FunctionSection::new(), CodeSection::new());
        signatures.ty().function([], []);
        signatures.ty().function([], [ValType::I32]);
        exports.export("main", ExportKind::Func, exported);
        for (ty, instruction) in types.into_iter().zip(code) {
            functions.function(ty);
            bodies.function(wasm_encoder::Function::new([]).instruction(&instruction).instruction(&Instruction::End));
        }
        let mut module = Module::new();
        module.section(&signatures).section(&functions).section(&exports).section(&bodies);
        module.finish()
    }

    #[test]
    fn types_calls_and_exports_follow_their_functions() {
        use Instruction::{Call, I32Const, Nop};
        let improved = improve(&module([1, 0, 1], [Call(2), Nop, I32Const(7)], 0)).unwrap();
        assert_eq!(improved, module([0, 1, 1], [Nop, Call(2), I32Const(7)], 1));
    }
}
