//! The kinds of mistake that lose points, each worded alike for everyone who makes it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::rubric::Slip;
use crate::basics::text;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    #[default]
    WrongAnswer,
    WrongResult,
    WrongLinesAmongRight,
    PartlyRight,
    SameOutput,
    NoOutput,
    BinaryOutput,
    RepeatedLines,
    ExtraLines,
    MissingLines,
    MissingText,
    /// It is the golden, less the input that a terminal would have shown.
    InputNotEchoed,

    // The code is never reached.
    NeverCalled(String),
    NoMain,
    /// `near` is a function of the source that may have been meant, or that is out of reach.
    NoFunction {
        name: String,
        near: Option<String>,
    },
    NotExported(String),
    /// A compiler refuses the call of this function.
    OtherParameters(String),
    WrongArguments {
        function: String,
        takes: usize,
        given: usize,
    },

    // A function gives no proper result.
    NoResult,
    ReturnsNull,

    // Something other than standard output is wrong.
    WrongExitCode,
    WrongStderr,
    WrongFile(String),
    MissingFile(String),
    UnwantedFile(String),
    CommandFails,
    SetupFails,

    // A unit test gives no points.
    FailsTest(String),
    TestsDoNotBuild(String),
    TestIsSkipped,
    TestDoesNotRun,
    TestIsReportedTwice,
    ReadsWhenImported,
    ChangesAssertions,

    // The student's own tests pass on a mutant.
    MissesFault,
    HasNoTest,

    // A dialogue went astray.
    ReadsTooSoon,
    EndsTooSoon,

    // The answer is right, and its form is not.
    LineEnds,
    Spacing,
    Prompt,
    LetterCase,
    LineOrder,
    Punctuation,
    PromptsCaseAndSpacing,
    WordsAround,
    Layout,
    LabelledLayout,
    Deduction(Vec<Slip>),

    // A limit stopped the program.
    TooSlow,
    Waits,
    TooMuchMemory,
    TooMuchOutput,
    TooMuchWritten,
    TooManyProcesses,

    // The output is right, and the ending is not.
    RightThenReads,
    RightThenExitCode,
    RightThenCrashes,

    // The program crashed.
    NotCallable,
    ReadsPastInput,
    ReadsInputTwice,
    OpensMissingFile,
    MissingReturn,
    /// In a way that is not told.
    Crashes,
    /// With this exit code or signal.
    Ended(String),
    /// With this kind of exception.
    Exception(String),
    OlderDialect {
        written_in: String,
        run_as: String,
    },

    // It is no case's.
    DoesNotBuild,
    FailsCheck(String),
    NotJudged,
}

/// The crashes that are named for a hidden case. A program could put that case's input into any
/// other name, or into its exit code.
const COMMON_CRASHES: &str = "AssertionError AttributeError ImportError IndexError KeyError \
    ModuleNotFoundError NameError OverflowError RangeError RecursionError ReferenceError TypeError \
    UnboundLocalError ValueError ZeroDivisionError NoMethodError ArithmeticException \
    ArrayIndexOutOfBoundsException ClassCastException ConcurrentModificationException \
    IndexOutOfBoundsException InputMismatchException NoSuchElementException NullPointerException \
    NumberFormatException StackOverflowError StringIndexOutOfBoundsException \
    std::invalid_argument std::length_error std::out_of_range (SIGSEGV) (SIGABRT) (SIGFPE)";

impl Cause {
    /// As much of it as can be said without a word from the case or from the program.
    pub fn without_the_case(&self) -> Cause {
        let mut common = COMMON_CRASHES.split(' ');
        match self {
            Cause::Exception(kind) if !common.any(|name| name == kind) => Cause::Crashes,
            Cause::Ended(ending) if !common.any(|name| ending.ends_with(name)) => Cause::Crashes,
            Cause::FailsTest(_) => Cause::WrongResult,
            Cause::TestsDoNotBuild(_) => Cause::TestsDoNotBuild("a test".to_owned()),
            other => other.clone(),
        }
    }

    /// Whether it leaves the mistake itself unnamed, so that two runs may share it by chance.
    pub fn is_vague(&self) -> bool {
        self.says_wrong()
            || matches!(
                self,
                Cause::PartlyRight
                    | Cause::MissingLines
                    | Cause::MissingText
                    | Cause::WrongExitCode
                    | Cause::WrongStderr
                    | Cause::WrongFile(_)
                    | Cause::ReadsTooSoon
                    | Cause::EndsTooSoon
                    | Cause::Exception(_)
                    | Cause::Crashes
            )
    }

    /// Whether its words make those of the verdict needless.
    pub fn stands_alone(&self) -> bool {
        self.says_wrong()
            || self.function().is_some()
            || self.is_of_student_tests()
            || matches!(self, Cause::NeverCalled(_) | Cause::NoMain)
    }

    pub fn is_of_student_tests(&self) -> bool {
        matches!(self, Cause::MissesFault | Cause::HasNoTest)
    }

    /// The function that is not there, or not as it should be.
    pub fn function(&self) -> Option<&str> {
        match self {
            Cause::NoFunction { name, .. }
            | Cause::NotExported(name)
            | Cause::OtherParameters(name)
            | Cause::WrongArguments { function: name, .. } => name.rsplit('.').next(),
            _ => None,
        }
    }

    /// Whether one mistake seems to be behind both. `same_code` says that they are of one function,
    /// or both of the whole program.
    pub fn is_like(&self, other: &Cause, same_code: bool) -> bool {
        let is_just_wrong =
            |cause: &Cause| cause.is_vague() && !cause.is_crash() || *cause == Cause::SameOutput;
        match self {
            _ if self.function().is_some() => self.function() == other.function(),
            _ if is_just_wrong(self) => same_code && is_just_wrong(other),
            Cause::NoResult | Cause::ReturnsNull | Cause::NotCallable => same_code && self == other,
            _ => self == other,
        }
    }

    pub fn is_crash(&self) -> bool {
        matches!(self, Cause::Exception(_) | Cause::Ended(_) | Cause::Crashes)
    }

    fn says_wrong(&self) -> bool {
        matches!(
            self,
            Cause::WrongAnswer
                | Cause::WrongResult
                | Cause::WrongLinesAmongRight
                | Cause::FailsTest(_)
        )
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Cause::WrongAnswer => "wrong answer",
            Cause::WrongResult => "wrong result",
            Cause::WrongLinesAmongRight => "wrong lines among the right ones",
            Cause::PartlyRight => "partly right",
            Cause::SameOutput => "the same output whatever the input",
            Cause::NoOutput => "no output",
            Cause::BinaryOutput => "binary output",
            Cause::RepeatedLines => "lines are repeated",
            Cause::ExtraLines => "extra lines, such as debug text, around the right answer",
            Cause::MissingLines => "lines are missing",
            Cause::MissingText => "expected text is not printed",
            Cause::InputNotEchoed => "the expected output also has the input, as if it were typed",
            Cause::NeverCalled(name) => {
                return write!(f, "{name}() is defined but never called, so nothing is printed");
            }
            Cause::NoMain => "there is no function `main` for the program to start in",
            Cause::NoFunction { name, near } => {
                write!(f, "there is no function `{name}`")?;
                return match near {
                    Some(near) if near == name => f.write_str(" at the top level of the file"),
                    Some(near) => write!(f, ", though there is one named `{near}`"),
                    None => Ok(()),
                };
            }
            Cause::NotExported(name) => return write!(f, "`{name}` is defined but not exported"),
            Cause::OtherParameters(name) => {
                return write!(f, "`{name}` does not take the arguments that it is called with");
            }
            Cause::WrongArguments { function, takes, given } => {
                let takes = text::count(*takes, "argument");
                let aside = if function.contains('.') { ", counting `self`" } else { "" };
                return write!(f, "`{function}` takes {takes}, and is called with {given}{aside}");
            }
            Cause::NoResult => "the call of the function gives no result",
            Cause::ReturnsNull => "the function returned None (or null) where a value is expected",
            Cause::WrongExitCode => "wrong exit code",
            Cause::WrongStderr => "wrong text on standard error",
            Cause::WrongFile(name) => return write!(f, "{name} is wrong"),
            Cause::MissingFile(name) => return write!(f, "{name} is not written"),
            Cause::UnwantedFile(name) => return write!(f, "{name} should not be written"),
            Cause::CommandFails => "the command fails",
            Cause::SetupFails => "the set-up of the case fails",
            Cause::FailsTest(name) => return write!(f, "fails {name}"),
            Cause::TestsDoNotBuild(file) => return write!(f, "{file} does not compile against it"),
            Cause::TestIsSkipped => "the test is skipped",
            Cause::TestDoesNotRun => "the test does not run",
            Cause::TestIsReportedTwice => "the test is reported more than once",
            Cause::ReadsWhenImported => "it reads input when it is imported",
            Cause::ChangesAssertions => "it changes how the tests check their results",
            Cause::MissesFault => "the tests miss a fault",
            Cause::HasNoTest => "there is no test that passes on the right solution",
            Cause::ReadsTooSoon => "the program waits for input before it prints what is expected",
            Cause::EndsTooSoon => "the program ends before the dialogue does",
            Cause::LineEnds => "only line ends or trailing space differ",
            Cause::Spacing => "only the spacing differs",
            Cause::Prompt => "a prompt or label is printed with the right answer",
            Cause::LetterCase => "only upper and lower case differ",
            Cause::LineOrder => "the right lines are in another order",
            Cause::Punctuation => "only brackets, commas or quotes differ",
            Cause::PromptsCaseAndSpacing => "only prompts, case and spacing differ",
            Cause::WordsAround => "other text is printed around the right answer",
            Cause::Layout => "the values are right, but are divided into lines differently",
            Cause::LabelledLayout => "the values are right, but the layout is not",
            Cause::Deduction(slips) => {
                let slips = text::list(slips.iter().map(|slip| slip.words()));
                return write!(f, "accepted with a deduction for {slips}");
            }
            Cause::TooSlow => "too slow",
            Cause::Waits => "waits and does not end",
            Cause::TooMuchMemory => "too much memory",
            Cause::TooMuchOutput => "too much output",
            Cause::TooMuchWritten => "too much written to files",
            Cause::TooManyProcesses => "too many processes",
            Cause::RightThenReads => "the output is right, but then it reads more input",
            Cause::RightThenExitCode => "the output is right, but then it exits with an error code",
            Cause::RightThenCrashes => "the output is right, but then it crashes",
            Cause::ReadsInputTwice => "a second reader of standard input finds nothing left",
            Cause::OpensMissingFile => "it opens a file that is not there",
            Cause::MissingReturn => "perhaps a missing `return`, of which the compiler warns",
            Cause::Crashes => "the program crashes, or exits with an error code",
            Cause::NotCallable => "the function could not be called",
            Cause::ReadsPastInput => "the program reads past the end of the input",
            Cause::Ended(ending) => return write!(f, "the program ended with {ending}"),
            Cause::Exception(kind) => return write!(f, "crash with {kind}"),
            Cause::OlderDialect { written_in, run_as } => {
                return write!(f, "{written_in} run as {run_as}");
            }
            Cause::DoesNotBuild => "does not build",
            Cause::FailsCheck(name) => return write!(f, "fails the check {name}"),
            Cause::NotJudged => "could not be judged",
        })
    }
}
