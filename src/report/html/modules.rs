//! The pages' scripts, which are ES modules. They import each other by bare names such as
//! `report/dom.js`, and an import map gives each its text, so that a page stays one file.

use include_dir::{Dir, include_dir};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Map, json};

static SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/report/html/scripts");

/// What means something in an address, or could end the map's element.
const ESCAPED: &AsciiSet = &CONTROLS.add(b'%').add(b'#').add(b'?').add(b'<');

/// The JSON of an import map, with the report's modules and those of `more`. Each of these is a
/// prefix, such as `review`, with its folder. A page's policy has to allow scripts from `data:`.
pub fn import_map(more: &[(&str, &Dir)]) -> String {
    let mut imports = Map::new();
    for (prefix, folder) in [("report", &SCRIPTS)].iter().chain(more) {
        for file in folder.files() {
            let name = format!("{prefix}/{}", file.path().display());
            let text = String::from_utf8_lossy(file.contents());
            // The last line gives the module its name in the browser's errors.
            let text = format!("{text}//# sourceURL={name}");
            let text = utf8_percent_encode(&text, ESCAPED);
            imports.insert(name, format!("data:text/javascript;charset=utf-8,{text}").into());
        }
    }
    json!({ "imports": imports }).to_string()
}

/// The end of a saved page, which runs one of the report's modules.
pub(super) fn page_end(module: &str) -> String {
    format!(
        "<script type=\"importmap\">{}</script>\n\
         <script type=\"module\">import 'report/{module}';</script>\n</body>\n</html>\n",
        import_map(&[])
    )
}
