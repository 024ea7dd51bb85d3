//! The test cases of Submitty's `config.json`.

use regex::regex;
use serde_json::Value as Json;

use crate::authoring::draft::flags;
use crate::authoring::draft::frame::Draft;
use crate::authoring::draft::vocabulary::plain_name;
use crate::files::base_name;

/// One of its `testcases`.
pub struct Step<'j> {
    pub json: &'j Json,
    /// That of its group or check.
    pub name: String,
    pub commands: Vec<Vec<String>>,
}

/// A text, or a list of them.
pub fn texts(json: &Json) -> Vec<&str> {
    match json.as_array() {
        Some(list) => list.iter().filter_map(Json::as_str).collect(),
        None => Vec::from_iter(json.as_str()),
    }
}

pub fn steps_of(config: &Json) -> Vec<Step<'_>> {
    let mut steps: Vec<Step> = Vec::new();
    for (at, json) in config["testcases"].as_array().into_iter().flatten().enumerate() {
        let mut name = plain_name(json["title"].as_str().unwrap_or_default());
        if name.is_empty() || steps.iter().any(|step| step.name == name) {
            name = plain_name(&format!("{name} {}", at + 1));
        }
        let commands = texts(&json["command"]).into_iter().filter_map(shlex::split);
        let commands = commands.filter(|words| !words.is_empty()).map(for_this_machine).collect();
        steps.push(Step { json, name, commands });
    }
    steps
}

/// Submitty has its own names for JUnit's jars, and Clang.
fn for_this_machine(mut command: Vec<String>) -> Vec<String> {
    if let Some(language) = flags::language_of(&command[0]).filter(|_| command[0].contains("clang"))
    {
        command[0] = if language == "c" { "cc" } else { "c++" }.to_owned();
        command.retain(|word| word != "--");
    }
    for word in &mut command {
        *word = word
            .replace("submitty_junit.jar", "/usr/share/java/junit4.jar")
            .replace("submitty_hamcrest.jar", "/usr/share/java/hamcrest.jar");
    }
    command
}

impl Step<'_> {
    pub fn compiles(&self) -> bool {
        self.json["type"] == "Compilation"
    }

    pub fn is_hidden(&self) -> bool {
        self.json["hidden"] == true
    }

    pub fn points(&self) -> f64 {
        self.json["points"].as_f64().unwrap_or_default()
    }

    pub fn title(&self) -> &str {
        self.json["title"].as_str().unwrap_or(&self.name)
    }

    pub fn sources(&self) -> Vec<&str> {
        let words = self.commands.iter().flatten().map(String::as_str);
        words.filter(|word| regex!(r"^[^-].*\.(c|cc|cpp|java|py)$").is_match(word)).collect()
    }

    /// What a build makes depends on these alone.
    pub fn recipe(&self) -> Vec<&String> {
        let made = texts(&self.json["executable_name"]);
        self.commands.iter().flatten().filter(|word| !made.contains(&word.as_str())).collect()
    }

    pub fn makes(&self, word: &str) -> bool {
        self.compiles()
            && texts(&self.json["executable_name"]).contains(&word.trim_start_matches("./"))
    }

    /// Those of its validations that can cost points.
    pub fn validations(&self) -> Vec<&Json> {
        let is_advice = |one: &&Json| {
            one["deduction"].as_f64() == Some(0.0)
                || one["method"].as_str().is_some_and(|method| method.starts_with("warn"))
        };
        self.json["validation"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|it| !is_advice(it))
            .collect()
    }

    /// The command that it runs under Valgrind or Dr. Memory, if all that counts is that they find nothing.
    pub fn checked_for_memory(&self) -> Option<&[String]> {
        let ([command], [validation]) = (&self.commands[..], &self.validations()[..]) else {
            return None;
        };
        let wants_no_errors = validation["method"] == "DrMemoryGrader"
            || validation["method"] == "searchToken"
                && validation["data"].to_string().contains(" 0 errors");
        let start = command.iter().skip(1).position(|word| !word.starts_with('-'))? + 1;
        let is_a_debugger = matches!(base_name(&command[0]), "valgrind" | "drmemory");
        (is_a_debugger && wants_no_errors).then(|| &command[start..])
    }

    pub fn start(&self, list: &str, draft: &mut Draft) {
        draft.part(list, &self.name);
        draft.config += &format!("points = {}\n", self.points());
        if self.json["extra_credit"] == true {
            draft.set("extra_credit", true, "");
        }
        if list == "groups" {
            draft.set("visible", !self.is_hidden(), "");
        }
    }
}
