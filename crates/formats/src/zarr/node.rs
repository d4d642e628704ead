//! The arrays and groups of a store, and the way from a group to its image.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::error::{Error, Result, invalid};
use crate::text::read_text;

pub(super) const VERSION_3: &str = "zarr.json";
const ARRAY: &str = ".zarray";
const GROUP: &str = ".zgroup";
const ATTRIBUTES: &str = ".zattrs";

/// How many of a group's members an error names.
const NAMED_MEMBERS: usize = 4;

/// A folder with Zarr's metadata.
pub(super) struct Node {
    pub(super) folder: PathBuf,
    /// An array's metadata, without its attributes. A group has none.
    pub(super) array: Option<Value>,
    pub(super) attributes: Value,
}

/// Whether this folder is a Zarr array or group, whatever its name.
pub fn is_zarr(folder: &Path) -> bool {
    [VERSION_3, ARRAY, GROUP].iter().any(|name| folder.join(name).is_file())
}

impl Node {
    pub(super) fn open(folder: &Path) -> Result<Self> {
        let (array, attributes) = match read_json(&folder.join(VERSION_3))? {
            Some(mut metadata) => {
                let attributes = metadata.as_object_mut().and_then(|it| it.remove("attributes"));
                ((metadata["node_type"] != "group").then_some(metadata), attributes)
            }
            None => (read_json(&folder.join(ARRAY))?, read_json(&folder.join(ATTRIBUTES))?),
        };
        Ok(Self { folder: folder.to_owned(), array, attributes: attributes.unwrap_or_default() })
    }

    /// OME's attributes, which have a key of their own from 0.5 on.
    pub(super) fn ome(&self) -> &Value {
        self.attributes.get("ome").unwrap_or(&self.attributes)
    }

    /// The name of the one member of a group, such as the image that bioformats2raw puts in `0`.
    pub(super) fn only_member(&self) -> Result<String> {
        if let Some(plate) = self.ome().get("plate") {
            let well = plate["wells"][0]["path"].as_str().unwrap_or("A/1");
            let image = self.folder.join(well).join("0");
            return Err(invalid!(
                "it is a plate: name one of its images, as in {}",
                image.display()
            ));
        }
        let mut names = Vec::new();
        for entry in fs::read_dir(&self.folder)? {
            let entry = entry?;
            // bioformats2raw keeps the XML in a group of this name.
            if entry.file_name() != "OME" && is_zarr(&entry.path()) {
                names.push(entry.file_name().to_string_lossy().into_owned());
            }
        }
        names.sort_by(|a, b| natord::compare(a, b));
        match &names[..] {
            [] => Err(invalid!("it is a Zarr group with no array in it")),
            [only] => Ok(only.clone()),
            [first, ..] => Err(invalid!(
                "it is a Zarr group of {} members ({}{}): name one, as in {}",
                names.len(),
                names[..names.len().min(NAMED_MEMBERS)].join(", "),
                if names.len() > NAMED_MEMBERS { ", ..." } else { "" },
                self.folder.join(first).display()
            )),
        }
    }
}

fn read_json(file: &Path) -> Result<Option<Value>> {
    let parse = |text: String| text.parse().map_err(|error| Error::undecodable("JSON", error));
    let read = || read_text(file).and_then(parse).map_err(|error| error.in_companion(file));
    file.is_file().then(read).transpose()
}
