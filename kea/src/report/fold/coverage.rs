//! Which of the app's own code has run.

use crate::device::{Class, Code, Method};

#[derive(Default)]
pub struct Coverage {
    code: Code,
    /// For each block, when it first ran.
    seconds: Vec<Option<f64>>,
    /// The numbers of another build of the app mean other blocks.
    is_other_code: bool,
}

pub struct MethodRun<'a> {
    pub method: &'a Method,
    /// One for each of its blocks.
    pub seconds: &'a [Option<f64>],
}

impl MethodRun<'_> {
    pub fn first_ran(&self) -> Option<f64> {
        *self.seconds.first()?
    }
}

impl Coverage {
    pub fn declare(&mut self, code: Code) {
        if self.code.classes.is_empty() {
            self.seconds = vec![None; code.block_count()];
            self.code = code;
        } else {
            self.is_other_code = self.code != code;
        }
    }

    pub fn reach(&mut self, blocks: &[u32], seconds: f64) {
        for &block in if self.is_other_code { &[] } else { blocks } {
            if let Some(first) = self.seconds.get_mut(block as usize) {
                *first = Some(first.map_or(seconds, |earlier| earlier.min(seconds)));
            }
        }
    }

    pub fn is_known(&self) -> bool {
        !self.code.classes.is_empty()
    }

    pub fn classes(&self) -> Vec<(&Class, Vec<MethodRun<'_>>)> {
        let (mut classes, mut first_block) = (Vec::new(), 0);
        for class in &self.code.classes {
            let methods = class.methods.iter().map(|method| {
                let seconds = &self.seconds[first_block..][..method.blocks.len()];
                first_block += seconds.len();
                MethodRun { method, seconds }
            });
            classes.push((class, methods.collect()));
        }
        classes
    }

    /// When each method first ran.
    pub fn methods(&self) -> Vec<Option<f64>> {
        self.classes().into_iter().flat_map(|(_, methods)| methods).map(|method| method.first_ran()).collect()
    }

    /// How many blocks there are, and how many have run.
    pub fn blocks(&self) -> (usize, usize) {
        (self.seconds.len(), self.seconds.iter().flatten().count())
    }
}
