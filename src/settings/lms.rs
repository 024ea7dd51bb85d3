//! The `[lms]` table: the address of the assignment's page, and what it says.

use regex::regex;
use url::{Host, Url};

#[derive(Clone, Debug)]
pub struct LmsAddress {
    /// The site's own address, with a slash at its end.
    pub site: Url,
    pub page: LmsPage,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LmsPage {
    Canvas { course: String, assignment: String },
    Moodle { module: String },
}

impl LmsAddress {
    /// The error says what is wrong with it.
    pub fn parse(written: &str) -> Result<LmsAddress, &'static str> {
        let mut site = Url::parse(written.trim()).map_err(|_| "this is not a web address")?;
        if site.scheme() != "https" && !is_plain_on_loopback(&site) {
            return Err("this has to start with https://, since the token is sent there");
        }
        if !site.username().is_empty() || site.password().is_some() {
            return Err("this may hold no name or password; `judge login` keeps the token");
        }
        let (root, page) = read_path(&site).ok_or(
            "this is not an assignment's page, such as …/courses/310/assignments/7712 in Canvas \
             or …/mod/assign/view.php?id=42 in Moodle",
        )?;
        site.set_path(&root);
        site.set_query(None);
        site.set_fragment(None);
        Ok(LmsAddress { site, page })
    }

    /// The same for every way of writing it.
    pub fn in_full(&self) -> String {
        match &self.page {
            LmsPage::Canvas { course, assignment } => {
                format!("{}courses/{course}/assignments/{assignment}", self.site)
            }
            LmsPage::Moodle { module } => format!("{}mod/assign/view.php?id={module}", self.site),
        }
    }

    /// The scheme, the host and the port: all that a token is kept for.
    pub fn origin(&self) -> String {
        self.site.origin().ascii_serialization()
    }
}

/// The path of the site, and the page within it.
fn read_path(address: &Url) -> Option<(String, LmsPage)> {
    let canvas = regex!(r"^(.*/)courses/([0-9~]+)/assignments/([0-9~]+)(/.*)?$");
    if let Some(parts) = canvas.captures(address.path()) {
        let page = LmsPage::Canvas { course: parts[2].to_owned(), assignment: parts[3].to_owned() };
        return Some((parts[1].to_owned(), page));
    }
    let root = address.path().strip_suffix("mod/assign/view.php")?;
    let (_, id) = address.query_pairs().find(|(name, _)| name == "id")?;
    let module = id.parse::<u64>().ok()?.to_string();
    Some((root.to_owned(), LmsPage::Moodle { module }))
}

pub fn is_plain_on_loopback(address: &Url) -> bool {
    address.scheme() == "http" && is_loopback(address)
}

pub fn is_loopback(address: &Url) -> bool {
    match address.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(number)) => number.is_loopback(),
        Some(Host::Ipv6(number)) => number.is_loopback(),
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_read_as_a_browser_shows_it() {
        for (written, meant) in [
            (
                " https://Canvas.example.edu/courses/3/assignments/7/edit?module_item_id=9#top",
                "https://canvas.example.edu/courses/3/assignments/7",
            ),
            (
                "https://example.edu/learn/mod/assign/view.php?action=grading&id=42",
                "https://example.edu/learn/mod/assign/view.php?id=42",
            ),
            ("http://[::1]:81/courses/3/assignments/7", "http://[::1]:81/courses/3/assignments/7"),
        ] {
            assert_eq!(LmsAddress::parse(written).unwrap().in_full(), meant);
        }
    }

    #[test]
    fn plain_http_is_for_loopback_alone() {
        for host in ["example.edu", "localhost.example.edu", "127.0.0.1.example.edu", "10.0.0.1"] {
            let refusal = LmsAddress::parse(&format!("http://{host}/courses/3/assignments/7"));
            assert!(refusal.unwrap_err().contains("https://"), "{host}");
        }
        assert!(LmsAddress::parse("https://a:b@example.edu/courses/3/assignments/7").is_err());
        assert!(LmsAddress::parse("https://example.edu/courses/3").is_err());
    }
}
