//! Finds a function that calls itself, directly or through others.

use std::collections::{BTreeSet, HashMap};

use super::facts::{Facts, Function, Mention, Role, Sighting};
use crate::model::Source;

/// What the links of lists and trees are called. A method that calls its namesake on one recurses.
const LINKS: &[&str] =
    &["left", "right", "next", "prev", "child", "rest", "tail", "parent", "node", "sub"];

/// A call is held against only so many functions of its name in each class that it may mean.
const MOST_NAMESAKES: usize = 32;

/// The indices of the functions by their names, and by their names and classes.
#[derive(Default)]
struct Namesakes<'f> {
    by_name: HashMap<&'f str, Vec<usize>>,
    by_class: HashMap<(&'f str, Option<&'f str>), Vec<usize>>,
}

impl<'f> Namesakes<'f> {
    fn among(functions: &[&'f Function]) -> Namesakes<'f> {
        let mut all = Namesakes::default();
        for (index, Function { name, class, .. }) in functions.iter().enumerate() {
            all.by_name.entry(name).or_default().push(index);
            all.by_class.entry((name, class.as_deref())).or_default().push(index);
        }
        all
    }

    fn of(&self, call: &'f Mention, caller: &'f Function) -> Vec<usize> {
        let receiver = call.path.len().checked_sub(2).map(|at| call.path[at].as_str());
        let classes = [caller.class.as_deref(), receiver, None];
        let lists = classes.map(|class| self.by_class.get(&(call.name(), class)));
        let lists = lists.into_iter().chain([self.by_name.get(call.name())]).flatten();
        let first = lists.flat_map(|list| list.iter().copied().take(MOST_NAMESAKES));
        BTreeSet::from_iter(first).into_iter().collect()
    }
}

/// A call from one of the student's functions to another, each by its index.
struct Edge<'s> {
    to: usize,
    at: Sighting<'s>,
}

pub fn find<'s>(files: &[(&'s Source, Facts)], has_implicit_self: bool) -> Option<Sighting<'s>> {
    let functions: Vec<&Function> = files.iter().flat_map(|(_, facts)| &facts.functions).collect();
    let namesakes = Namesakes::among(&functions);
    let mut edges: Vec<Vec<Edge>> = functions.iter().map(|_| Vec::new()).collect();
    let mut first = 0;
    for (source, facts) in files {
        for mention in &facts.mentions {
            let Some(within) = mention.within else { continue };
            let is_call = matches!(mention.role, Role::Called { .. });
            let is_passed_on = mention.role == Role::Value
                && mention.is_bare()
                && !has_implicit_self
                && !facts.variables.contains(mention.name());
            if is_call && !facts.is_on_a_container(mention) || is_passed_on {
                let caller = functions[first + within];
                let (targets, is_sure) = targets(
                    mention,
                    caller,
                    &namesakes.of(mention, caller),
                    &functions,
                    has_implicit_self,
                );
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
