//! The execution modes that pin down a device's float arithmetic.
//!
//! They are added to finished SPIR-V, so that one stored module serves every device.

const HEADER_WORDS: usize = 5;
const OP_EXTENSION: u32 = 10;
const OP_ENTRY_POINT: u32 = 15;
const OP_EXECUTION_MODE: u32 = 16;
const OP_CAPABILITY: u32 = 17;

/// Which modes a device offers for 32-bit floats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FloatControls {
    /// Sums and products round to nearest even.
    pub round_to_even: bool,
    /// The driver may not assume that there are no infinities or negative zeros.
    pub preserve_specials: bool,
}

impl FloatControls {
    /// The names of the execution modes that are not offered.
    pub fn missing(self) -> Vec<&'static str> {
        self.modes().into_iter().filter(|mode| !mode.0).map(|mode| mode.1).collect()
    }

    /// Whether each mode is offered, its name, its number in SPIR-V and that of its capability.
    fn modes(self) -> [(bool, &'static str, u32, u32); 2] {
        [
            (self.round_to_even, "RoundingModeRTE", 4462, 4467),
            (self.preserve_specials, "SignedZeroInfNanPreserve", 4461, 4466),
        ]
    }

    /// A module with one entry point and whole instructions, with the offered modes declared.
    pub fn declared_in(self, module: &[u32]) -> Vec<u32> {
        let offered = || self.modes().into_iter().filter(|mode| mode.0);
        let (header, mut rest) = module.split_at(HEADER_WORDS);
        let mut words = header.to_vec();
        offered().for_each(|(.., capability)| push(&mut words, OP_CAPABILITY, &[capability]));
        let mut needs_extension = offered().next().is_some();
        while let Some(&first) = rest.first() {
            let (opcode, instruction);
            (opcode, (instruction, rest)) = (first & 0xffff, rest.split_at(first as usize >> 16));
            // Extensions come straight after the capabilities, and modes after the entry point.
            if opcode != OP_CAPABILITY && std::mem::take(&mut needs_extension) {
                let name = b"SPV_KHR_float_controls\0\0".as_chunks().0.iter().copied();
                push(&mut words, OP_EXTENSION, &Vec::from_iter(name.map(u32::from_le_bytes)));
            }
            words.extend(instruction);
            if let (OP_ENTRY_POINT, &[_, _, function, ..]) = (opcode, instruction) {
                for (_, _, mode, _) in offered() {
                    push(&mut words, OP_EXECUTION_MODE, &[function, mode, 32]);
                }
            }
        }
        words
    }
}

fn push(words: &mut Vec<u32>, opcode: u32, operands: &[u32]) {
    words.push((1 + operands.len() as u32) << 16 | opcode);
    words.extend(operands);
}
