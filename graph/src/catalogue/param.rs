//! The keys of the type `param`.
//!
//! They are no settings of its op: a file declares a parameter apart from the nodes, and a
//! fingerprint has only its name.

use crate::Param;
use crate::builder::check_name;
use crate::setting::{Keyed, Limit, Setting, Settings, Violation};

const NAME_RULE: &str = "must not be empty, x, y or z";
const DEFAULT_RULE: &str = "must be from `low` to `high`";

/// A [`Param`] in the form that [`Setting`]s view.
pub(super) struct Declaration {
    name: Option<String>,
    default: f64,
    low: f64,
    high: f64,
}

impl Declaration {
    pub fn of(param: &Param) -> Self {
        let (low, high) = param.range().into_inner();
        let [default, low, high] = [param.default_value(), low, high].map(f64::from);
        Self { name: Some(param.name().into()), default, low, high }
    }

    pub fn settings(&mut self) -> Settings<'_> {
        let settings = [
            Setting::Label(&mut self.name).keyed("name", "The name that sets it.").ruled(NAME_RULE),
            Setting::Number(&mut self.default, Limit::Any)
                .keyed("default", "Its value until it is set.")
                .ruled(DEFAULT_RULE),
            Setting::Number(&mut self.low, Limit::Any)
                .keyed("low", "Its least value, which bounds use."),
            Setting::Number(&mut self.high, Limit::Any)
                .keyed("high", "Its greatest value, which bounds use."),
        ];
        settings.map(Keyed::required).into()
    }

    pub fn checked(self) -> Result<Param, Violation> {
        let name = self.name.unwrap_or_default();
        let param = Param::new(&name, self.default as f32, self.low as f32..=self.high as f32);
        let broken = |key, rule: &str| Violation { key, problem: rule.into() };
        check_name(&name).map_err(|_| broken("name", NAME_RULE))?;
        param.check(param.default_value()).map_err(|_| broken("default", DEFAULT_RULE))?;
        Ok(param)
    }
}
