//! How often each resource is a product. As few cells as can be get another one.

use std::cmp::Reverse;

use super::stream::Stream;
use crate::sim::model::{CompactCell, Resource};
use crate::sim::parameters::{Products, Recipe};
use crate::sim::sources::{Draw, Xoshiro};

/// Changes the products of a board on which all were equally likely. Its lists are by resource.
#[derive(Default)]
pub(super) struct ProductMixer {
    /// How often it is to be a product, where 1 is as often as if all were alike.
    weights: Vec<f64>,
    /// The sum, up to it, of how far the weights are above 1.
    excess_up_to: Vec<f64>,
    /// How many producers it has beyond its quota.
    surplus: Vec<i64>,
    /// Scratch space: the resources and the cells in some order, and the products that are lacking.
    resources: Vec<usize>,
    cells: Vec<u32>,
    lacking: Vec<Resource>,
}

impl ProductMixer {
    pub(super) fn mix(&mut self, cells: &mut [CompactCell], recipe: &Recipe, seed: i64) {
        if !recipe.shapes_products() {
            return;
        }
        let ratio = f64::from(100 - recipe.product_skew) / 100.0;
        self.weights.clear();
        self.weights
            .extend(std::iter::successors(Some(1.0), |weight| Some(weight * ratio)).take(recipe.resources as usize));
        let mean = self.weights.iter().sum::<f64>() / f64::from(recipe.resources);
        for weight in &mut self.weights {
            *weight /= mean;
        }
        if recipe.product_skew > 0 {
            self.skew(cells, Stream::Skew.of(recipe, seed));
        }
        if recipe.products == Products::Even {
            self.even_out(cells, Stream::Evenness.of(recipe, seed));
        }
    }

    /// A resource that is to be rarer loses that share of its producers, to those that are to be more common.
    fn skew(&mut self, cells: &mut [CompactCell], mut random: Xoshiro) {
        let mut excess = 0.0;
        self.excess_up_to.clear();
        for weight in &self.weights {
            excess += (weight - 1.0).max(0.0);
            self.excess_up_to.push(excess);
        }
        for cell in cells {
            let [whether, which] = [random.fraction(), random.fraction()];
            if whether > self.weights[usize::from(cell.resources[0])] {
                let product = self.excess_up_to.partition_point(|&sum| sum < which * excess);
                cell.exchange(cell.resources[0], product as Resource);
            }
        }
    }

    /// Gives each resource just its share of the cells, rounded up or down.
    fn even_out(&mut self, cells: &mut [CompactCell], mut random: Xoshiro) {
        self.find_surplus(cells);
        self.lacking.clear();
        for (resource, &surplus) in self.surplus.iter().enumerate() {
            self.lacking.extend((surplus..0).map(|_| resource as Resource));
        }
        self.cells.clear();
        self.cells.extend(0..cells.len() as u32);
        random.shuffle(&mut self.cells);
        random.shuffle(&mut self.lacking);
        for &cell in &self.cells {
            let cell = &mut cells[cell as usize];
            let surplus = &mut self.surplus[usize::from(cell.resources[0])];
            if *surplus > 0
                && let Some(product) = self.lacking.pop()
            {
                *surplus -= 1;
                cell.exchange(cell.resources[0], product);
            }
        }
    }

    /// The shares that lose most by rounding down are rounded up, and of equals those that have the most producers already.
    fn find_surplus(&mut self, cells: &[CompactCell]) {
        let Self { weights, surplus, resources, .. } = self;
        let share = |resource: usize| weights[resource] * cells.len() as f64 / weights.len() as f64;
        surplus.clear();
        surplus.extend((0..weights.len()).map(|resource| -(share(resource) as i64)));
        for cell in cells {
            surplus[usize::from(cell.resources[0])] += 1;
        }
        let left_over = surplus.iter().sum::<i64>() as usize;
        resources.clear();
        resources.extend(0..weights.len());
        resources.sort_by_key(|&resource| Reverse((share(resource).fract().to_bits(), surplus[resource])));
        for &resource in resources.iter().take(left_over) {
            surplus[resource] -= 1;
        }
    }
}
