//! Adds to naga's SPIR-V what its GLSL front end cannot say.

use std::collections::{HashMap, HashSet};

use spirv::{Decoration, GlslStd450Op, Op, StorageClass};

use super::instructions::{Instruction, all_of, parsed, written};

/// The functions of `built_ins.glsl` that stand for an instruction.
const STAND_INS: [(&str, Op); 6] = [
    ("op_s_mul_extended", Op::SMulExtended),
    ("op_u_mul_extended", Op::UMulExtended),
    ("op_atomic_i_add", Op::AtomicIAdd),
    ("op_atomic_u_max", Op::AtomicUMax),
    ("op_atomic_or", Op::AtomicOr),
    ("op_control_barrier", Op::ControlBarrier),
];

pub fn patched(module: &[u32]) -> Vec<u32> {
    let (header, mut code) = parsed(module).expect("naga writes known instructions");
    replace_stand_ins(&mut code);
    unclamp_conversions(&mut code);
    use_buffer_blocks(&mut code);
    drop_names_of_locals(&mut code);
    forbid_contraction(&mut code);
    written(header, code)
}

fn is_text(words: &[u32], text: &str) -> bool {
    words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).eq(text.bytes())
}

/// An atomic's stand-in is handed what a load gave, and the atomic takes the place of that load.
fn replace_stand_ins(code: &mut Vec<Instruction>) {
    let named = |operands: &[u32]| {
        let (_, op) = STAND_INS.into_iter().find(|(name, _)| is_text(&operands[1..], name))?;
        Some((operands[0], op))
    };
    let stand_ins: HashMap<u32, Op> = all_of(code, Op::Name).filter_map(named).collect();
    let pointers: HashMap<u32, u32> = all_of(code, Op::Load).map(|it| (it[1], it[2])).collect();
    let mut replaced_loads = HashSet::new();
    for call in code.iter_mut().filter(|it| it.op == Op::FunctionCall) {
        let Some(&op) = stand_ins.get(&call.operands[2]) else { continue };
        call.op = op;
        call.operands.remove(2);
        if op == Op::ControlBarrier {
            call.operands.drain(..2);
        } else if matches!(op, Op::AtomicIAdd | Op::AtomicUMax | Op::AtomicOr) {
            replaced_loads.insert(call.operands[2]);
            call.operands[2] = pointers[&call.operands[2]];
        }
    }
    code.retain(|it| !(it.op == Op::Load && replaced_loads.contains(&it.operands[1])));
}

/// naga clamps a float before it converts one. Kernels accept any result where that would matter.
fn unclamp_conversions(code: &mut [Instruction]) {
    let converted: HashSet<u32> = all_of(code, Op::ConvertFToS).map(|it| it[2]).collect();
    for instruction in code.iter_mut().filter(|it| it.op == Op::ExtInst) {
        if let [kind, id, _, function, value, _, _] = instruction.operands[..]
            && function == GlslStd450Op::FClamp as u32
            && converted.contains(&id)
        {
            *instruction = Instruction { op: Op::CopyObject, operands: vec![kind, id, value] };
        }
    }
}

/// Declares storage buffers as SPIR-V 1.0 does, so that an exported shader needs no extension.
fn use_buffer_blocks(code: &mut Vec<Instruction>) {
    const STORAGE: u32 = StorageClass::StorageBuffer as u32;
    let pointers = all_of(code, Op::TypePointer).filter(|it| it[1] == STORAGE);
    let stored_types: HashSet<u32> = pointers.map(|it| it[2]).collect();
    for Instruction { op, operands } in code.iter_mut() {
        match (*op, &mut operands[..]) {
            (Op::TypePointer, [_, class @ STORAGE, _])
            | (Op::Variable, [_, _, class @ STORAGE]) => *class = StorageClass::Uniform as u32,
            (Op::Decorate, [target, decoration])
                if *decoration == Decoration::Block as u32 && stored_types.contains(target) =>
            {
                *decoration = Decoration::BufferBlock as u32;
            }
            _ => {}
        }
    }
    let extension = "SPV_KHR_storage_buffer_storage_class";
    code.retain(|it| !(it.op == Op::Extension && is_text(&it.operands, extension)));
}

/// Only functions keep their names, for profilers. The others would fill an artifact.
fn drop_names_of_locals(code: &mut Vec<Instruction>) {
    let functions: HashSet<u32> = all_of(code, Op::Function).map(|it| it[1]).collect();
    code.retain(|it| it.op != Op::Name || functions.contains(&it.operands[0]));
}

/// Decorates each float sum, difference and product, as `precise` would.
fn forbid_contraction(code: &mut Vec<Instruction>) {
    let rounded = code.iter().filter(|it| matches!(it.op, Op::FAdd | Op::FSub | Op::FMul));
    let decorations = Vec::from_iter(rounded.map(|it| Instruction {
        op: Op::Decorate,
        operands: vec![it.operands[1], Decoration::NoContraction as u32],
    }));
    // Decorations come last before the types, and naga's first type is always `void`.
    let types = code.iter().position(|it| it.op == Op::TypeVoid).expect("`main` has that type");
    code.splice(types..types, decorations);
}
