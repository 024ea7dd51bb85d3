//! An IDE puts a student's classes in a package of its own, where the staff's files look for none.

use crate::syntax;
use crate::toolchain::Sources;

/// Takes the sources in the root out of a package that the assignment knows nothing of, and says so.
pub fn remove(sources: &mut Sources) -> Option<String> {
    let project = sources.settings()?.clone();
    let language = sources.language.clone();
    let main = &sources.files[0];
    if main.path.contains('/') || !project.required.contains(&main.path) {
        return None;
    }
    let (package, _) = syntax::without_package(&language, &main.text())?;
    let of_staff = sources.provided().iter().filter(|file| !file.is_binary());
    let mut said: Vec<String> = of_staff.map(|file| file.text()).collect();
    said.extend(project.test_files.iter().map(|file| file.text()));
    said.extend(project.all_commands().flatten().cloned());
    let forms = [format!("package {package};"), format!("{package}.")];
    if said.is_empty() || said.iter().any(|text| forms.iter().any(|form| text.contains(form))) {
        return None;
    }
    for file in
        sources.files.iter_mut().filter(|file| !file.path.contains('/') && !file.is_binary())
    {
        let plain = syntax::without_package(&language, &file.text());
        if let Some((_, text)) = plain.filter(|(own, _)| *own == package) {
            file.bytes = text.into_bytes().into();
        }
    }
    Some(format!(
        "the line `package {package};` was left out, since the assignment's classes are in no package"
    ))
}
