//! Reads a stack's grids of data, from files in the formats that `render` writes.

mod arrays;
mod grid;
mod images;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use noiseloom::DataDeclaration;

use crate::render::Format;
use crate::{Result, output};
use grid::Grid;

#[derive(clap::Args)]
#[group(id = "data_files")]
pub struct Args {
    /// Read a grid of the stack's data from a .png, .r16, .f32, .npy, .tif or .exr; may be repeated
    #[arg(long = "data", value_name = "NAME=FILE", value_parser = named_file)]
    files: Vec<(String, PathBuf)>,
}

impl Args {
    /// The name and values of each grid that the flags give a file for.
    pub fn read(&self, declarations: &[DataDeclaration]) -> Result<Vec<(String, Vec<f32>)>> {
        let mut grids: Vec<(String, Vec<f32>)> = Vec::new();
        for (name, path) in &self.files {
            if grids.iter().any(|(earlier, _)| earlier == name) {
                return Err(format!("--data {name:?} is given more than once").into());
            }
            let grid = Grid::new(declared(name, declarations)?);
            let format = output::format_of(path, Format::EXTENSIONS)
                .map_err(|error| format!("--data {name:?}: {error}"))?;
            let values = read_file(path, format, grid).map_err(|error| {
                format!("--data {name:?}: cannot read {}: {error}", path.display())
            })?;
            grids.push((name.clone(), values));
        }
        Ok(grids)
    }

    /// The files that [`read`](Self::read) opens.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|(_, path)| path.as_path())
    }
}

fn named_file(text: &str) -> Result<(String, PathBuf), &'static str> {
    let parts = text.split_once('=').filter(|(name, file)| !name.is_empty() && !file.is_empty());
    parts.map(|(name, file)| (name.into(), file.into())).ok_or("expected NAME=FILE")
}

fn declared<'a>(name: &str, declarations: &'a [DataDeclaration]) -> Result<&'a DataDeclaration> {
    declarations.iter().find(|declaration| declaration.name == name).ok_or_else(|| {
        let names = Vec::from_iter(declarations.iter().map(|it| format!("{:?}", it.name)));
        let names = if names.is_empty() { "none".into() } else { names.join(", ") };
        format!("--data: no output reads data {name:?}; they read {names}").into()
    })
}

fn read_file(path: &Path, format: Format, grid: Grid) -> Result<Vec<f32>> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err("it is not a file".into());
    }
    let file = BufReader::new(File::open(path)?);
    match format {
        Format::Png => images::png(file, grid),
        Format::R16 => arrays::raw(file, metadata.len(), grid, |bytes| {
            grid.value(u16::from_le_bytes(bytes), u16::MAX)
        }),
        Format::F32 => arrays::raw(file, metadata.len(), grid, f32::from_le_bytes),
        Format::Npy => arrays::npy(file, grid),
        Format::Tiff => images::tiff(file, grid),
        Format::Exr => images::exr(file, grid),
    }
}
