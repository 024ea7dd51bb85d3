//! Below `full`, each helper's case folder has a path of its own, which a build may write into its
//! products. Between helpers, a mark of the same length stands in for it.

use memchr::memmem;

use super::wire::{BUILD_FOLDER_AT_FULL, Setup};

const MARK: &[u8] = b"/@judge-case";

pub struct Relocation {
    path: Vec<u8>,
    mark: Vec<u8>,
    build_folder: Vec<u8>,
}

impl Relocation {
    pub fn of(setup: &Setup) -> Relocation {
        let path = setup.case_on_host().into_os_string().into_encoded_bytes();
        let mut mark = MARK.to_vec();
        mark.resize(path.len(), b'@');
        let build_folder = setup.build_folder.as_os_str().as_encoded_bytes().to_vec();
        Relocation { path, mark, build_folder }
    }

    /// A message on usage quotes the program's own path, which has to match its golden at any level.
    pub fn as_printed_at_full(&self, printed: &[u8]) -> Vec<u8> {
        let (mut result, mut done) = (Vec::new(), 0);
        for at in memmem::find_iter(printed, &self.build_folder) {
            result.extend([&printed[done..at], BUILD_FOLDER_AT_FULL.as_bytes()].concat());
            done = at + self.build_folder.len();
        }
        [&result, &printed[done..]].concat()
    }

    pub fn take_out(&self, bytes: &mut [u8]) {
        replace(bytes, &self.path, &self.mark);
    }

    pub fn put_in(&self, bytes: &mut [u8]) {
        replace(bytes, &self.mark, &self.path);
    }
}

/// Whether a product only works where a helper has put it.
pub fn names_the_case_folder(bytes: &[u8]) -> bool {
    memmem::find(bytes, MARK).is_some()
}

fn replace(bytes: &mut [u8], old: &[u8], new: &[u8]) {
    let places: Vec<usize> = memmem::find_iter(bytes, old).collect();
    for at in places {
        bytes[at..at + new.len()].copy_from_slice(new);
    }
}
