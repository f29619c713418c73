//! Puts fences in place of `NoContraction`, for drivers that translate SPIR-V to Metal.
//!
//! MoltenVK makes a call of an unoptimised function out of each decorated operation, and Metal's
//! compiler fuses and reorders the others. A fence is an exclusive or of a result's bits with a zero
//! that no compiler can know, as in exported WGSL.

use std::collections::HashSet;

use spirv::{BuiltIn, Decoration, GlslStd450Op, Op, StorageClass};

use super::instructions::{Instruction, all_of, parsed, written};

/// The word of the header that is above every id.
const BOUND: usize = 3;

struct Module {
    code: Vec<Instruction>,
    bound: u32,
}

fn instruction(op: Op, operands: &[u32]) -> Instruction {
    Instruction { op, operands: operands.into() }
}

impl Module {
    fn fresh(&mut self) -> u32 {
        self.bound += 1;
        self.bound - 1
    }

    fn insert_before(&mut self, first: Op, new: Instruction) {
        let place = self.code.iter().position(|it| it.op == first).unwrap_or(self.code.len());
        self.code.insert(place, new);
    }

    /// The id of a type, which may be declared only once.
    fn kind(&mut self, op: Op, operands: &[u32]) -> u32 {
        let known = all_of(&self.code, op).find(|it| it.get(1..) == Some(operands)).map(|it| it[0]);
        known.unwrap_or_else(|| {
            let id = self.fresh();
            self.insert_before(Op::Function, instruction(op, &[&[id], operands].concat()));
            id
        })
    }

    /// A new constant or global variable.
    fn global(&mut self, op: Op, kind: u32, operand: u32) -> u32 {
        let id = self.fresh();
        self.insert_before(Op::Function, instruction(op, &[kind, id, operand]));
        id
    }

    /// The input variable with the size of the dispatch, whose type is `vector`.
    fn workgroup_counts(&mut self, vector: u32) -> u32 {
        let decoration = [Decoration::BuiltIn as u32, BuiltIn::NumWorkgroups as u32];
        if let Some(known) = all_of(&self.code, Op::Decorate).find(|it| it.ends_with(&decoration)) {
            return known[0];
        }
        let pointer = self.kind(Op::TypePointer, &[StorageClass::Input as u32, vector]);
        let variable = self.global(Op::Variable, pointer, StorageClass::Input as u32);
        let decorate = instruction(Op::Decorate, &[variable, decoration[0], decoration[1]]);
        self.insert_before(Op::TypeVoid, decorate);
        let entries = self.code.iter_mut().filter(|it| it.op == Op::EntryPoint);
        entries.for_each(|entry| entry.operands.push(variable));
        variable
    }
}

/// The id of the result of an instruction that gives a `float` which needs a fence.
fn computed(Instruction { op, operands }: &Instruction, float: u32) -> Option<u32> {
    let functions = [GlslStd450Op::Floor, GlslStd450Op::Sqrt].map(|it| it as u32);
    match (op, &operands[..]) {
        (Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::ConvertSToF, &[kind, id, ..]) => {
            (kind == float).then_some(id)
        }
        (Op::ExtInst, &[kind, id, _, function, ..]) => {
            (kind == float && functions.contains(&function)).then_some(id)
        }
        _ => None,
    }
}

/// A module of [`compile`](super::compile), with the same results. One that this cannot read is
/// left as it is, and is exact too.
pub fn fenced(words: &[u32]) -> Vec<u32> {
    let Some((mut header, code)) = parsed(words) else { return words.into() };
    let mut module = Module { code, bound: header[BOUND] };
    let (float, uint) = (module.kind(Op::TypeFloat, &[32]), module.kind(Op::TypeInt, &[32, 0]));
    let (flag, vector) = (module.kind(Op::TypeBool, &[]), module.kind(Op::TypeVector, &[uint, 3]));
    let [nought, one, five] = [0, 1, 5].map(|value| module.global(Op::Constant, uint, value));
    let counts = module.workgroup_counts(vector);

    let results =
        HashSet::<u32>::from_iter(module.code.iter().filter_map(|it| computed(it, float)));
    let (mut code, mut zero, mut is_opening) = (Vec::new(), nought, false);
    for mut next in std::mem::take(&mut module.code) {
        // A function derives its zero after its variables, which must come first.
        if is_opening && !matches!(next.op, Op::FunctionParameter | Op::Label | Op::Variable) {
            let [all, count, square, is_five, own] = [(); 5].map(|()| module.fresh());
            // No square is 5 more than a multiple of 8.
            code.extend([
                instruction(Op::Load, &[vector, all, counts]),
                instruction(Op::CompositeExtract, &[uint, count, all, 0]),
                instruction(Op::IMul, &[uint, square, count, count]),
                instruction(Op::IEqual, &[flag, is_five, square, five]),
                instruction(Op::Select, &[uint, own, is_five, one, nought]),
            ]);
            (zero, is_opening) = (own, false);
        }
        is_opening |= next.op == Op::Function;
        let is_replaced = next.op == Op::Decorate
            && matches!(next.operands[..], [id, decoration]
                if decoration == Decoration::NoContraction as u32 && results.contains(&id));
        if let Some(result) = computed(&next, float) {
            let [bare, bits, hidden] = [(); 3].map(|()| module.fresh());
            next.operands[1] = bare;
            code.extend([
                next,
                instruction(Op::Bitcast, &[uint, bits, bare]),
                instruction(Op::BitwiseXor, &[uint, hidden, bits, zero]),
                instruction(Op::Bitcast, &[float, result, hidden]),
            ]);
        } else if !is_replaced {
            code.push(next);
        }
    }
    header[BOUND] = module.bound;
    written(header, code)
}
