//! What `judge review` keeps of one marker's sitting from one start to the next. It lies in their
//! own folder for such things, since the results are copied to other markers.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::basics::{fingerprint, folder_around};

/// After this, a tab that was left open is no longer let in at a restart.
const LIFE_OF_A_KEY: SignedDuration = SignedDuration::from_hours(7 * 24);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    #[serde(skip)]
    path: Option<PathBuf>,
    /// Tells one class from another, without naming it.
    #[serde(skip)]
    pub class: String,
    /// The browser keeps unsaved text by port, so the same one is taken again if it is free.
    pub port: u16,
    /// Each start's secret is made from it, so that an open tab can work out the next.
    pub key: String,
    key_made: Timestamp,
    pub preferences: Preferences,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Preferences {
    /// Marker 2 of 3.
    share: Option<(u32, u32)>,
    hides_names: bool,
}

pub fn random_text() -> io::Result<String> {
    let number = || getrandom::u64().map_err(|error| io::Error::other(error.to_string()));
    Ok(format!("{:016x}{:016x}", number()?, number()?))
}

impl Memory {
    /// What cannot be read is forgotten: no mark is in it.
    pub fn of(results: &Path) -> io::Result<Memory> {
        let class = fingerprint(&std::path::absolute(results)?.to_string_lossy());
        let folders = etcetera::choose_base_strategy().ok();
        let folder = folders.map(|folders| folders.state_dir().unwrap_or(folders.data_dir()));
        let path = folder.map(|folder| folder.join(format!("judge/review/{class}.json")));
        let bytes = path.as_ref().and_then(|path| std::fs::read(path).ok()).unwrap_or_default();
        let mut memory =
            Memory { path, class, ..serde_json::from_slice(&bytes).unwrap_or_default() };
        if Timestamp::now().duration_since(memory.key_made) > LIFE_OF_A_KEY {
            memory.key = random_text()?;
            memory.key_made = Timestamp::now();
        }
        Ok(memory)
    }

    /// Only its owner can read the file.
    pub fn save(&self) -> io::Result<()> {
        let path = self.path.as_ref().ok_or(io::Error::other("there is no home folder"))?;
        std::fs::create_dir_all(folder_around(path))?;
        let mut file = tempfile::NamedTempFile::new_in(folder_around(path))?;
        file.write_all(&serde_json::to_vec(self)?)?;
        Ok(file.persist(path).map(drop)?)
    }
}
