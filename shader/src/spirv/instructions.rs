//! A module of SPIR-V as a list of instructions.

use spirv::Op;

pub type Header = [u32; 5];

/// In one that has a result, the first two operands are its type and its id.
pub struct Instruction {
    pub op: Op,
    pub operands: Vec<u32>,
}

/// `None` unless all instructions are whole and known.
pub fn parsed(module: &[u32]) -> Option<(Header, Vec<Instruction>)> {
    let (&header, mut rest) = module.split_first_chunk()?;
    let mut code = Vec::new();
    while let Some(&first) = rest.first() {
        let (op, length) = (Op::from_u32(first & 0xffff)?, first as usize >> 16);
        code.push(Instruction { op, operands: rest.get(1..length)?.into() });
        rest = &rest[length..];
    }
    Some((header, code))
}

pub fn written(header: Header, code: Vec<Instruction>) -> Vec<u32> {
    let mut words = header.to_vec();
    for Instruction { op, operands } in code {
        words.push((1 + operands.len() as u32) << 16 | op as u32);
        words.extend(operands);
    }
    words
}

/// The operands of each instruction of one kind.
pub fn all_of(code: &[Instruction], op: Op) -> impl Iterator<Item = &[u32]> {
    code.iter().filter(move |it| it.op == op).map(|it| &it.operands[..])
}
