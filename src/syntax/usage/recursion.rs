//! Finds a function that calls itself, directly or through others.

use std::collections::HashMap;

use super::facts::{Facts, Function, Mention, Role, Sighting};
use crate::model::Source;

/// What the links of lists and trees are called. A method that calls its namesake on one recurses.
const LINKS: &[&str] =
    &["left", "right", "next", "prev", "child", "rest", "tail", "parent", "node", "sub"];

/// A call from one of the student's functions to another, each by its index.
struct Edge<'s> {
    to: usize,
    at: Sighting<'s>,
}

pub fn find<'s>(files: &[(&'s Source, Facts)], has_implicit_self: bool) -> Option<Sighting<'s>> {
    let functions: Vec<&Function> = files.iter().flat_map(|(_, facts)| &facts.functions).collect();
    let mut by_name: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, function) in functions.iter().enumerate() {
        by_name.entry(&function.name).or_default().push(index);
    }
    let mut edges: Vec<Vec<Edge>> = functions.iter().map(|_| Vec::new()).collect();
    let mut first = 0;
    for (source, facts) in files {
        for mention in &facts.mentions {
            let (Some(within), Some(namesakes)) = (mention.within, by_name.get(mention.name()))
            else {
                continue;
            };
            let is_call = matches!(mention.role, Role::Called { .. });
            let is_passed_on = mention.role == Role::Value
                && mention.is_bare()
                && !has_implicit_self
                && !facts.variables.contains(mention.name());
            if is_call || is_passed_on {
                let caller = functions[first + within];
                let (targets, is_sure) =
                    targets(mention, caller, namesakes, &functions, has_implicit_self);
                let at = Sighting { source, line: mention.line, is_sure };
                edges[first + within].extend(targets.into_iter().map(|to| Edge { to, at }));
            }
        }
        first += facts.functions.len();
    }
    circle(&edges, true).or_else(|| Some(Sighting { is_sure: false, ..circle(&edges, false)? }))
}

/// Which of the `namesakes` a call may reach, and whether it surely reaches them.
fn targets(
    call: &Mention,
    caller: &Function,
    namesakes: &[usize],
    all: &[&Function],
    has_implicit_self: bool,
) -> (Vec<usize>, bool) {
    let of_class = |class: Option<&String>| -> Vec<usize> {
        namesakes.iter().copied().filter(|&at| all[at].class.as_ref() == class).collect()
    };
    let receiver = call.path.len().checked_sub(2).map(|at| &call.path[at]);
    let own = of_class(caller.class.as_ref());
    let (mut found, is_sure) =
        if call.is_on_self() || call.is_bare() && has_implicit_self && !own.is_empty() {
            (own, true)
        } else if call.is_bare() {
            (of_class(None), true)
        } else if receiver.is_some() && !of_class(receiver).is_empty() {
            (of_class(receiver), true)
        } else if receiver.is_some_and(|name| {
            matches!(&**name, "super" | "base" | "std") || name.starts_with(char::is_uppercase)
        }) {
            (Vec::new(), true)
        } else {
            let is_link = receiver
                .is_some_and(|name| LINKS.iter().any(|link| name.to_lowercase().contains(link)));
            let methods: Vec<usize> =
                namesakes.iter().copied().filter(|&at| all[at].class.is_some()).collect();
            let is_sure = is_link && methods.iter().all(|&at| all[at].class == caller.class);
            (methods, is_sure)
        };
    if let Role::Called { arguments: Some(count) } = call.role
        && found.iter().any(|&at| all[at].parameters == Some(count))
    {
        found.retain(|&at| all[at].parameters == Some(count));
    }
    let is_sure = is_sure && found.len() == 1;
    (found, is_sure)
}

/// A call that closes a circle.
fn circle<'s>(edges: &[Vec<Edge<'s>>], only_sure: bool) -> Option<Sighting<'s>> {
    let (mut is_seen, mut is_on_the_way) = (vec![false; edges.len()], vec![false; edges.len()]);
    for start in 0..edges.len() {
        let mut way = vec![(start, edges[start].iter())];
        while let Some((function, rest)) = way.last_mut() {
            (is_seen[*function], is_on_the_way[*function]) = (true, true);
            match rest.find(|edge| edge.at.is_sure || !only_sure) {
                Some(edge) if is_on_the_way[edge.to] => return Some(edge.at),
                Some(edge) if is_seen[edge.to] => {}
                Some(edge) => way.push((edge.to, edges[edge.to].iter())),
                None => {
                    is_on_the_way[*function] = false;
                    way.pop();
                }
            }
        }
    }
    None
}
