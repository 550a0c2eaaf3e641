//! The mesher alone, stage by stage and beside two peers. Each time is for a whole scene.

mod peers;
mod scenes;

use std::time::{Duration, Instant};

use criterion::Criterion;
use scenes::Scene;
use voxel_arena_core::executor::Executor;
use voxel_arena_core::layer::Layer;
use voxel_arena_core::meshing::{MeshSettings, Mesher, Section};
use voxel_arena_core::pipeline::{Pipeline, PipelineOptions};

type Stage = fn(&mut Mesher, &[&Layer], Section, &MeshSettings) -> usize;

const QUADS: Stage =
    |mesher, layers, section, settings| mesher.count_quads(layers, section, settings);
const WELDED: Stage =
    |mesher, layers, section, settings| mesher.count_triangles(layers, section, settings);
const WHOLE: Stage =
    |mesher, layers, section, settings| mesher.mesh(layers, section, settings).bytes();

fn drawn() -> MeshSettings {
    MeshSettings { collision: false, ..MeshSettings::default() }
}

fn time(
    criterion: &mut Criterion,
    name: &str,
    scene: &Scene,
    layer: &Layer,
    stage: Stage,
    settings: &MeshSettings,
) {
    let mut mesher = Mesher::default();
    let mut run = || {
        Section::touching(scene.cells)
            .map(|section| stage(&mut mesher, &[layer], section, settings))
            .sum::<usize>()
    };
    criterion.bench_function(&format!("{}/{name}", scene.name), |bencher| bencher.iter(&mut run));
}

/// Each of ours includes those before it.
fn stages(criterion: &mut Criterion, scene: &Scene) {
    let (layer, flat) = (scene.layer(), peers::Flat::of(scene));
    let name = |name| format!("{}/{name}", scene.name);
    criterion
        .bench_function(&name("binary-greedy-meshing"), |b| b.iter(|| peers::binary_greedy(&flat)));
    criterion.bench_function(&name("block-mesh"), |b| b.iter(|| peers::block_mesh(&flat)));
    time(
        criterion,
        "quads",
        scene,
        &layer,
        QUADS,
        &MeshSettings { ambient_occlusion: 0.0, ..drawn() },
    );
    time(criterion, "occlusion", scene, &layer, QUADS, &drawn());
    time(criterion, "welding", scene, &layer, WELDED, &drawn());
    time(criterion, "vertex-bytes", scene, &layer, WHOLE, &drawn());
    time(criterion, "collider", scene, &layer, WHOLE, &MeshSettings::default());
    criterion.bench_function(&name("set-box"), |bencher| bencher.iter(|| scene.layer()));
}

/// To be compared with the stage `vertex-bytes`.
fn looks(criterion: &mut Criterion, hills: &Scene) {
    time(criterion, "smoothed", hills, &hills.smoothed(), WHOLE, &drawn());
    for (name, rarity) in [("mixed-shapes", 4), ("a-shape-a-section", 251)] {
        let (layer, blocks) = hills.with_shapes(rarity);
        time(criterion, name, hills, &layer, WHOLE, &MeshSettings { blocks, ..drawn() });
    }
    let (layer, blocks) = hills.flooded(36);
    time(criterion, "flooded", hills, &layer, WHOLE, &MeshSettings { blocks, ..drawn() });
}

/// A thousand sections of an endless world's depths, so a millisecond is a microsecond each.
fn depths(criterion: &mut Criterion) {
    for (name, is_hollow) in [("rock", false), ("caves", true)] {
        let mut scene = Scene::underground(is_hollow);
        let layer = scene.layer();
        scene.cells = scene.cells.grown(-16);
        time(criterion, name, &scene, &layer, WHOLE, &MeshSettings::default());
    }
}

/// The whole pipeline, from a commit until every result is taken.
fn load(layer: &mut Layer, workers: &Executor) -> Duration {
    let start = Instant::now();
    let mut pipeline =
        Pipeline::new(workers.clone(), MeshSettings::default(), PipelineOptions::default());
    pipeline.commit(&mut [layer]);
    while !pipeline.is_idle([&*layer].into_iter()) && pipeline.wait() {
        while pipeline.next_delivery(false).is_some() {}
    }
    start.elapsed()
}

/// One worker and two take turns, so that a drift in the machine's speed affects both alike.
fn threads(criterion: &mut Criterion, scene: &Scene) {
    let mut layer = scene.layer();
    let pools = [1, 2].map(Executor::new);
    let mut gains = Vec::new();
    let mut take_turns = || {
        let [one, two] = pools.each_ref().map(|workers| load(&mut layer, workers));
        gains.push(one.div_duration_f64(two));
        two
    };
    criterion.bench_function(&format!("{}/two-workers", scene.name), |bencher| {
        bencher.iter_custom(|rounds| (0..rounds).map(|_| take_turns()).sum())
    });
    gains.sort_by(f64::total_cmp);
    if let Some(median) = gains.get(gains.len() / 2) {
        println!("{median:.2} times the speed of one worker: the median of {}\n", gains.len());
    }
    pools.iter().for_each(Executor::shut_down);
}

fn main() {
    let criterion = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300));
    let mut criterion = criterion.measurement_time(Duration::from_secs(2)).configure_from_args();
    let (hills, noise) = (Scene::hills(), Scene::noise());
    for scene in [&hills, &noise] {
        stages(&mut criterion, scene);
        threads(&mut criterion, scene);
    }
    looks(&mut criterion, &hills);
    depths(&mut criterion);
}
