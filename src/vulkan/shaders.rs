//! The pipelines of the stacks that have been used on one device.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use noiseloom_graph::Hasher;
use noiseloom_vk::{Backend, Context, Pipelines};

use super::request::{Key, Request};
use crate::stack::variant::Compiled;
use crate::{Error, Fingerprint, Stack};

#[derive(Debug)]
struct Entry<B: Backend> {
    /// Stacks that differ only in run-time settings share this.
    owner: Weak<Compiled>,
    key: Key,
    pipelines: Pipelines<B>,
}

#[derive(Debug)]
pub(super) struct Shaders<B: Backend = Context> {
    pub context: Arc<B>,
    entries: Mutex<Vec<Entry<B>>>,
    /// Stacks share the pipelines whose modules are equal.
    by_module: Mutex<HashMap<Fingerprint, Weak<B::Pipeline>>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<B: Backend> Shaders<B> {
    pub fn new(context: Arc<B>) -> Self {
        Self { context, entries: Mutex::default(), by_module: Mutex::default() }
    }

    /// The request's pipelines, if they have been made.
    pub fn find(&self, stack: &Stack, request: &Request<'_>) -> Option<Pipelines<B>> {
        let (owner, key, entries) =
            (Arc::as_ptr(&stack.compiled), request.key(), lock(&self.entries));
        let entry = entries.iter().find(|entry| entry.owner.as_ptr() == owner && entry.key == key);
        entry.map(|entry| entry.pipelines.clone())
    }

    /// The request's pipelines, made if need be. Those of dropped stacks go at that point.
    pub fn get(&self, stack: &Stack, request: &Request<'_>) -> Result<Pipelines<B>, Error> {
        if let Some(pipelines) = self.find(stack, request) {
            return Ok(pipelines);
        }
        let modules = request.modules(stack)?;
        let pipelines = modules.iter().map(|module| self.pipeline(module));
        let pipelines: Pipelines<B> = pipelines.collect::<Result<_, _>>()?;
        let mut entries = lock(&self.entries);
        entries.retain(|entry| entry.owner.strong_count() > 0);
        let (owner, key) = (Arc::downgrade(&stack.compiled), request.key());
        entries.push(Entry { owner, key, pipelines: pipelines.clone() });
        Ok(pipelines)
    }

    fn pipeline(&self, module: &[u32]) -> Result<Arc<B::Pipeline>, Error> {
        let mut hasher = Hasher::default();
        module.iter().for_each(|word| hasher.write(&word.to_le_bytes()));
        if let Some(pipeline) = lock(&self.by_module).get(&hasher.finish()).and_then(Weak::upgrade)
        {
            return Ok(pipeline);
        }
        let module = self.context.limits().adapted(module);
        let pipeline = self.context.pipeline(&module)?;
        let mut by_module = lock(&self.by_module);
        by_module.retain(|_, pipeline| pipeline.strong_count() > 0);
        by_module.insert(hasher.finish(), Arc::downgrade(&pipeline));
        Ok(pipeline)
    }

    pub fn missing_float_controls(&self) -> Vec<&'static str> {
        self.context.limits().float_controls.missing()
    }
}
