//! Putting siblings in rows, so that most arrows point down.

/// The rank of each node, such that no arc joins two of one rank. Cycles are broken by a search
/// from `roots`, which must list every node. O(nodes + arcs).
pub(super) fn ranks(successors: &[Vec<usize>], roots: impl Iterator<Item = usize>) -> Vec<usize> {
    let order = postorder(successors, roots);
    let mut finished = vec![0; order.len()];
    order.iter().zip(0..).for_each(|(&node, time)| finished[node] = time);
    let (mut below, mut above) = (vec![Vec::new(); order.len()], vec![0; order.len()]);
    for (from, targets) in successors.iter().enumerate() {
        for &to in targets {
            let (upper, lower) =
                if finished[from] > finished[to] { (from, to) } else { (to, from) };
            below[upper].push(lower);
            above[lower] += 1;
        }
    }
    let mut ranks = vec![0; order.len()];
    for &node in order.iter().rev() {
        for &lower in &below[node] {
            ranks[lower] = ranks[lower].max(ranks[node] + 1);
        }
    }
    // Moving these down shortens more arcs than it lengthens.
    for &node in order.iter().filter(|&&node| below[node].len() > above[node]) {
        ranks[node] = below[node].iter().map(|&lower| ranks[lower] - 1).min().unwrap_or(0);
    }
    ranks
}

fn postorder(successors: &[Vec<usize>], roots: impl Iterator<Item = usize>) -> Vec<usize> {
    let (mut seen, mut order) = (vec![false; successors.len()], Vec::new());
    let mut visit = |node: usize| {
        (!std::mem::replace(&mut seen[node], true)).then(|| (node, successors[node].iter()))
    };
    for root in roots {
        let mut stack = Vec::from_iter(visit(root));
        while let Some((node, rest)) = stack.last_mut() {
            if let Some(&next) = rest.next() {
                stack.extend(visit(next));
            } else {
                order.push(*node);
                stack.pop();
            }
        }
    }
    order
}
