//! What each producer of a shape makes.

use super::curve::Style;
use super::shape::Shape;
use crate::sim::model::Resource;
use crate::sim::sources::{Draw, Xoshiro};

/// Gives each producer a product, and each resource at least one producer. A myco gets `None`.
///
/// Unless the style says otherwise, resources get equally many makers, and no pair of products is linked twice.
pub(super) fn draw_products(
    shape: &Shape,
    links: &[[usize; 2]],
    resources: usize,
    style: Style,
    random: &mut Xoshiro,
) -> Vec<Option<Resource>> {
    let mut partners = vec![Vec::new(); shape.tiles.len()];
    for &[a, b] in links {
        partners[a].push(b);
        partners[b].push(a);
    }
    let mut products: Vec<Option<usize>> = vec![None; shape.tiles.len()];
    let mut makers = vec![0; resources];
    let mut times_linked = vec![vec![0i32; resources]; resources];
    let mut choices: Vec<_> = (0..resources).collect();
    let order = along_links(shape, &partners);
    // Favouring stops at half as many again as the average, and a few more, which matter where the average is 1.
    let max_makers = (order.len() / resources) as i32 * 3 / 2 + 4;

    for (done, &cell) in order.iter().enumerate() {
        let must_be_new = makers.iter().filter(|&&count| count == 0).count() == order.len() - done;
        let repeats = random.fraction() <= style.repetition;
        let favours = random.fraction() <= style.favouring;
        let partner_products: Vec<_> = partners[cell].iter().filter_map(|&partner| products[partner]).collect();
        // A cell can neither need its own product, nor one resource from two neighbours.
        let closeness = |resource: usize| {
            let makes_it = |&&other: &&usize| products[other] == Some(resource);
            let near = &shape.neighbours[cell];
            let far = near.iter().flat_map(|&other| &shape.neighbours[other]);
            (near.iter().filter(makes_it).count(), far.filter(makes_it).count())
        };
        let rank = |&resource: &usize| {
            let linked: i32 = partner_products.iter().map(|&other| times_linked[resource][other]).sum();
            let crowding = if favours && makers[resource] < max_makers { -makers[resource] } else { makers[resource] };
            let preference = if repeats { [-linked.min(1), crowding] } else { [crowding, linked] };
            (must_be_new && makers[resource] > 0, closeness(resource), preference)
        };
        random.shuffle(&mut choices);
        let product = choices.iter().copied().min_by_key(rank).unwrap_or_default();

        products[cell] = Some(product);
        makers[product] += 1;
        for other in partner_products {
            times_linked[product][other] += 1;
            times_linked[other][product] += 1;
        }
    }
    products.into_iter().map(|product| product.map(|product| product as Resource)).collect()
}

/// The producers, in an order in which each follows a partner if it can.
fn along_links(shape: &Shape, partners: &[Vec<usize>]) -> Vec<usize> {
    let mut order = Vec::new();
    let mut is_seen = vec![false; partners.len()];
    let mut waiting: Vec<_> = shape.producers().collect();
    while let Some(cell) = waiting.pop() {
        if !std::mem::replace(&mut is_seen[cell], true) {
            order.push(cell);
            waiting.extend(&partners[cell]);
        }
    }
    order
}
