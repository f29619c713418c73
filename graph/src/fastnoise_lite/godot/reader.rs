//! Finds the noises among the sections of a file, and what uses them.

use std::collections::HashMap;

use super::properties::Properties;
use super::syntax::{Header, Statement, Statements, unquoted};
use super::{GodotError, GodotNoise};
use crate::{Basis, quoted};

/// The name of a file's own resource, which has no id.
const MAIN_NAME: &str = "noise";

/// Every resource may have properties that start with these. They change no value.
const BOOKKEEPING: [&str; 2] = ["resource_", "metadata/"];

/// An unknown property is named only while a noise has fewer remarks than this.
const MOST_REMARKS: usize = 8;

const GODOT_3: &str = "Godot 3 saved it. Its `OpenSimplexNoise` is another algorithm, so only the \
                       `FastNoiseLite` of Godot 4 can be imported";

pub fn noises(text: &str) -> Result<Vec<GodotNoise>, GodotError> {
    let mut statements = Statements::new(text);
    let file = match statements.next() {
        Ok(Some((_, Statement::Header(file))))
            if matches!(file.tag(), "gd_resource" | "gd_scene") =>
        {
            file
        }
        Ok(None) => return Err(GodotError::new("the file is empty")),
        Ok(Some(_)) | Err(_) => {
            return Err(GodotError::new(
                "it is not a Godot resource or scene, which starts with `[gd_resource` or `[gd_scene`",
            ));
        }
    };
    if matches!(file.get("format"), Some("1" | "2")) {
        return Err(GodotError::new(GODOT_3));
    }
    let mut reader =
        Reader { main_class: file.get("type").unwrap_or_default(), ..Reader::default() };
    while let Some((line, statement)) = statements.next()? {
        match statement {
            Statement::Header(header) => reader.open(line, header)?,
            Statement::Property { key, value } => reader.set(line, key, value)?,
        }
    }
    reader.finish()
}

#[derive(Default)]
struct Reader<'a> {
    /// The class of the file's own resource.
    main_class: &'a str,
    /// The class and the name of the present section.
    section: (&'a str, &'a str),
    /// The properties of that, if it is a noise. It is then the last of `found`.
    open_noise: Option<Properties>,
    found: Vec<GodotNoise>,
    places: HashMap<&'a str, usize>,
    /// The path of a noise that has a file of its own.
    external: Option<&'a str>,
}

impl<'a> Reader<'a> {
    fn open(&mut self, line: usize, header: Header<'a>) -> Result<(), GodotError> {
        self.close();
        let get = |key| header.get(key).unwrap_or_default();
        self.section = match header.tag() {
            "resource" => (self.main_class, ""),
            "sub_resource" => (get("type"), get("id")),
            "node" => (header.get("type").unwrap_or("node"), get("name")),
            tag => (tag, ""),
        };
        if header.tag() == "ext_resource" && get("type") == "FastNoiseLite" {
            self.external = header.get("path");
        }
        let name = match self.section {
            _ if header.tag() == "node" => return Ok(()),
            ("FastNoiseLite", "") => MAIN_NAME,
            ("FastNoiseLite", id) => id,
            _ => return Ok(()),
        };
        if self.places.insert(name, self.found.len()).is_some() {
            return Err(GodotError::at(
                line,
                format!("a second noise has the id {}", quoted(name)),
            ));
        }
        let noise = self.open_noise.insert(Properties::default()).noise();
        self.found.push(GodotNoise {
            name: name.into(),
            noise,
            line,
            user: None,
            remarks: Vec::new(),
        });
        Ok(())
    }

    fn set(&mut self, line: usize, key: &str, value: &str) -> Result<(), GodotError> {
        let (Some(properties), Some(found)) = (&mut self.open_noise, self.found.last_mut()) else {
            self.note_uses(key, value);
            return Ok(());
        };
        let is_known = properties.set(key, value).map_err(|expected| {
            GodotError::at(line, format!("`{key}` must be {expected}, not {}", quoted(value)))
        })?;
        let is_harmless = value == "null" || BOOKKEEPING.iter().any(|start| key.starts_with(start));
        if !is_known && !is_harmless && found.remarks.len() < MOST_REMARKS {
            found.remarks.push(format!("The property {} is left out.", quoted(key)));
        }
        Ok(())
    }

    /// Notes the present section as a user of each noise that one of its properties names.
    fn note_uses(&mut self, key: &str, value: &str) {
        let (class, name) = self.section;
        let ids = value.split("SubResource(").skip(1).filter_map(|rest| rest.split_once(')'));
        for &place in ids.filter_map(|(id, _)| self.places.get(unquoted(id.trim()))) {
            let found = &mut self.found[place];
            found.user.get_or_insert_with(|| match name {
                "" => format!("{} of the {}", quoted(key), quoted(class)),
                name => format!("{} of the {} {}", quoted(key), quoted(class), quoted(name)),
            });
            if matches!(class, "NoiseTexture2D" | "NoiseTexture3D") {
                let remark = format!(
                    "What the {class} makes of the noise is left out: its size, and any normalising, \
                     inverting, seamless blend, colour ramp or normal map."
                );
                if !found.remarks.contains(&remark) {
                    found.remarks.push(remark);
                }
            }
        }
    }

    fn close(&mut self) {
        if let (Some(properties), Some(found)) = (self.open_noise.take(), self.found.last_mut()) {
            found.noise = properties.noise();
            if found.noise.basis == Basis::OpenSimplex2 {
                let remark = "In 3D, Godot rounds one sum of OpenSimplex2 in another order, so the \
                              last bits of a value can differ.";
                found.remarks.push(remark.into());
            }
        }
    }

    fn finish(mut self) -> Result<Vec<GodotNoise>, GodotError> {
        self.close();
        match (self.found.is_empty(), self.external, self.main_class) {
            (false, ..) => Ok(self.found),
            (true, _, "FastNoiseLite") => {
                Err(GodotError::new("its `[resource]` section is missing"))
            }
            (true, _, "OpenSimplexNoise") => Err(GodotError::new(GODOT_3)),
            (true, Some(path), _) => Err(GodotError::new(format!(
                "its `FastNoiseLite` is in another file; import {} instead",
                quoted(path)
            ))),
            (true, None, _) => Err(GodotError::new("it has no `FastNoiseLite` resource")),
        }
    }
}
