//! Disjoint sets, for every question of the form "which cells hang together?".

/// Union-find over `0..n`. A group is named by its lowest member.
#[derive(Clone, Debug, Default)]
pub(crate) struct UnionFind {
    parent: Vec<u32>,
    seen: Vec<bool>,
}

impl UnionFind {
    pub(crate) fn new(members: usize) -> Self {
        Self { parent: (0..members as u32).collect(), seen: Vec::new() }
    }

    /// Starts afresh with so many members, each in a group of its own.
    pub(crate) fn reset(&mut self, members: usize) {
        self.parent.clear();
        self.parent.extend(0..members as u32);
    }

    /// Returns the lowest member of this member's group.
    pub(crate) fn find(&mut self, mut member: usize) -> usize {
        while self.parent[member] as usize != member {
            self.parent[member] = self.parent[self.parent[member] as usize];
            member = self.parent[member] as usize;
        }
        member
    }

    /// Merges the groups of two members, and returns whether they were apart.
    pub(crate) fn join(&mut self, a: usize, b: usize) -> bool {
        let a = self.find(a);
        let b = self.find(b);
        self.parent[a.max(b)] = a.min(b) as u32;
        a != b
    }

    /// Counts the different groups that these members are in.
    pub(crate) fn count_among(&mut self, members: &[usize]) -> usize {
        self.seen.clear();
        self.seen.resize(self.parent.len(), false);
        let is_first = |&&member: &&usize| {
            let group = self.find(member);
            !std::mem::replace(&mut self.seen[group], true)
        };
        members.iter().filter(is_first).count()
    }

    /// Splits the given members by group, largest group first.
    pub(crate) fn partition(&mut self, members: impl IntoIterator<Item = usize>) -> Vec<Vec<usize>> {
        let mut groups = vec![Vec::new(); self.parent.len()];
        for member in members {
            groups[self.find(member)].push(member);
        }
        groups.retain(|group| !group.is_empty());
        groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
        groups
    }
}
