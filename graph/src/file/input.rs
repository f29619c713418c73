//! Reads an input into a program: a number, a name or an expression.

use super::error::{FileError, Result, TextRange};
use super::expression::{self, Machine};
use super::function::FunctionId;
use super::hints::decimal_comma;
use super::item::Item;
use super::names::Meaning;
use super::program::Action;
use super::reader::Reader;
use super::scope::ScopeId;
use super::syntax::quote;
use super::written::Origin;
use crate::Op;
use crate::setting::Limit;

impl<'a> Reader<'a> {
    /// Appends the steps of an input.
    pub fn input(&mut self, item: Item<'a>) -> Result<()> {
        let Some(text) = item.as_text() else {
            item.as_number().ok_or_else(|| item.mismatch("a number, a name or an expression"))?;
            self.program.push(Action::Constant(item.number(Limit::Any)?));
            return Ok(());
        };
        // Within an expression, `a-b` is a difference even if a node has that name.
        if !item.is_part() && self.reference(item.scope, text)? {
            return Ok(());
        }
        let parsed = expression::parse(text, &mut Steps { reader: self, item, text });
        parsed.map_err(|error| item.placing(error))
    }

    /// Appends what `name` stands for, and returns whether there is such a name.
    fn reference(&mut self, scope: ScopeId, name: &str) -> Result<bool> {
        let action = match self.scopes.find(scope, name) {
            None => return Ok(false),
            Some(Meaning::Node(index) | Meaning::Value(index)) => Action::Reference(index),
            Some(Meaning::Argument(index)) => {
                self.argument_as_input(self.scopes.get(scope).first_argument + index)?
            }
        };
        self.program.push(action);
        Ok(true)
    }
}

/// Appends the steps of `text`, which is that of `item`.
struct Steps<'r, 'a> {
    reader: &'r mut Reader<'a>,
    item: Item<'a>,
    text: &'a str,
}

impl Machine for Steps<'_, '_> {
    fn number(&mut self, number: f64) -> Result<()> {
        self.reader.program.push(Action::Constant(number));
        Ok(())
    }

    fn name(&mut self, name: &str, span: TextRange) -> Result<()> {
        let scope = self.item.scope;
        if self.reader.reference(scope, name)? {
            return Ok(());
        }
        let (scopes, rest) = (&self.reader.scopes, &self.text[span.start..]);
        let is_meant = |known: &&str| {
            known.len() > name.len() && rest.starts_with(known) && quote(known) != *known
        };
        Err(match scopes.known(scope).filter(is_meant).max() {
            Some(meant) => FileError::at(
                span.start..span.start + meant.len(),
                format!("in an expression, write the name {meant:?} as {}", quote(meant)),
            ),
            None => scopes.unknown_name(scope, span, name),
        })
    }

    fn swap(&mut self) -> Result<()> {
        self.reader.program.push(Action::Swap);
        Ok(())
    }

    fn apply(&mut self, op: &Op, call: Option<TextRange>) -> Result<()> {
        let key = (self.reader.scopes.file(self.item.scope), self.item.key_span().start);
        // An operator has no setting that could be idle, and so needs no site of its own.
        let site = call.map_or(0, |call| self.item.site(call.start));
        self.reader.program.apply(op.clone(), op.inputs().len(), Origin::in_expression(key, site))
    }

    fn function(&self, name: &str) -> Option<FunctionId> {
        self.reader.scopes.find_function(self.item.scope, name)
    }

    fn unknown_function(&self, name: &str, span: TextRange, built_in: Vec<&str>) -> FileError {
        if Op::of_kind(name)
            .is_some_and(|op| !op.clone().settings().is_empty() || !op.lists().is_empty())
        {
            let advice =
                format!("it is a type of node, so write NAME = {{ type = {name:?}, ... }}");
            return FileError::at(span, format!("unknown function {name:?}; {advice}"));
        }
        self.reader.scopes.unknown_function(self.item.scope, span, "function", name, built_in)
    }

    fn call(&mut self, id: FunctionId, call: TextRange, arguments: Vec<TextRange>) -> Result<()> {
        let function = self.reader.scopes.function(id);
        let (declared, count) = (&function.arguments, arguments.len());
        let left_out = declared.get(count..);
        if left_out.is_none_or(|left_out| left_out.iter().any(|it| it.default.is_none())) {
            let message =
                format!("wrong number of arguments: {count} for {}", function.signature());
            let error = FileError::at(call.clone(), message);
            return Err(if left_out.is_none() {
                error.blaming_comma(self.text, call)
            } else {
                error
            });
        }
        // If one argument fewer would do, a comma that is set unlike the others may be a decimal one.
        let mut ends = arguments.iter().take(count.saturating_sub(1)).map(|argument| argument.end);
        if ends.clone().any(|end| self.text[end..].starts_with(", "))
            && declared[count - 1].default.is_some()
            && let Some(number) = ends.find_map(|end| {
                decimal_comma(
                    self.text,
                    Some(end).filter(|&end| self.text[end..].starts_with(','))?,
                )
            })
        {
            let error = FileError::comma_in(self.text, number);
            return Err(error.noting("for two arguments, put a space after the comma"));
        }
        let mut given = Vec::from_iter(arguments.into_iter().map(|it| Some(self.item.part(it))));
        given.resize(declared.len(), None);
        self.reader.call(id, self.item.part(call), given)
    }
}
