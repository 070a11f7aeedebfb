//! The strongly connected components of a directed graph, by Kosaraju's two searches.

/// For each vertex, the least vertex of its component.
pub(crate) fn strong_components(vertices: usize, arcs: &[[u32; 2]]) -> Vec<u32> {
    let (mut heads, mut tails) = (vec![Vec::new(); vertices], vec![Vec::new(); vertices]);
    for &[tail, head] in arcs {
        heads[tail as usize].push(head);
        tails[head as usize].push(tail);
    }
    let (mut finished, mut is_seen) = (Vec::new(), vec![false; vertices]);
    for root in 0..vertices {
        let mut path = Vec::from_iter((!std::mem::replace(&mut is_seen[root], true)).then_some(root));
        while let Some(&vertex) = path.last() {
            match heads[vertex].pop().map(|head| head as usize) {
                Some(head) => path.extend((!std::mem::replace(&mut is_seen[head], true)).then_some(head)),
                None => finished.extend(path.pop()),
            }
        }
    }
    // Against the arcs, the vertex that finished last reaches only its own component and those already found.
    let (mut leaders, mut is_found) = (vec![0; vertices], vec![false; vertices]);
    for &root in finished.iter().rev() {
        let (mut members, mut fresh) = (Vec::new(), vec![root as u32]);
        while let Some(vertex) = fresh.pop() {
            if !std::mem::replace(&mut is_found[vertex as usize], true) {
                members.push(vertex);
                fresh.append(&mut tails[vertex as usize]);
            }
        }
        if let Some(&least) = members.iter().min() {
            members.iter().for_each(|&member| leaders[member as usize] = least);
        }
    }
    leaders
}
