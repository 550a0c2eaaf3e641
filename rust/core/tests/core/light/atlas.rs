//! The texture's layers, read as the shader reads them.

use voxel_arena_core::light::Upload;

use super::*;

#[derive(Default)]
struct Texture(Vec<Vec<u32>>);

impl Texture {
    fn update(&mut self, game: &mut Game) {
        let atlas = game.world.meshes_mut().light_mut().unwrap().atlas_mut();
        while let Some(upload) = atlas.take_upload(true) {
            let texels = |bytes: &[u8]| Vec::from(bytemuck::cast_slice::<_, u32>(bytes));
            let layer = |index| atlas.layer(index).flatten().flat_map(texels).collect();
            match upload {
                Upload::All(count) => self.0 = (0..count).map(layer).collect(),
                Upload::Layer(index) => self.0[index] = layer(index),
            }
        }
    }

    /// Also whether its section is the same in all open cells.
    fn light(&self, cell: IVec3) -> (u16, bool) {
        let [x, y, z] = (cell >> 8_u32).to_array().map(|axis| u32::from(axis as u16));
        let mut slots = self.0[0].chunks(2);
        let Some(slot) =
            slots.find(|s| s[0] == x | y << 16 && s[1] as u16 == z as u16 && s[1] > 0xFFFF)
        else {
            return (15, true);
        };
        let entry = self.0[slot[1] as usize >> 16]
            [(cell >> 4_u32 & 15_i32).dot(ivec3(1, 256, 16)) as usize];
        let index = ((cell & 15_i32) + 1_i32).dot(ivec3(1, 324, 18)) as usize;
        match entry >> 16 {
            0 => (15, true),
            1 => (entry as u16, true),
            _ => (self.0[entry as usize & 0xFFFF][index] as u16, false),
        }
    }
}

#[test]
fn the_texture_follows_the_light_and_is_emptied_with_the_world() {
    let fills = prop::collection::vec((any_fill(), any_point(-1..2)), 12);
    for_all(4, fills, |fills| {
        let (mut game, mut texture, mut boxes) = (finite(), Texture::default(), Vec::new());
        for ((_, cells, cell), place) in fills {
            boxes.push(cells.translated(place * 250));
            fill(&mut game, GROUND, cells.translated(place * 250), cell);
            game.settle();
            texture.update(&mut game);
        }
        for at in boxes.iter().flat_map(|cells| cells.grown(3).cells().step_by(7)) {
            let (bits, is_even) = texture.light(at);
            let (drawn, read) =
                ([0, 4, 8, 12].map(|by| (bits >> by & 15) as u8), read(&mut game, at));
            let is_far_from_voxels =
                game.world.meshes().light().unwrap().get(Section::of(at)).is_none();
            assert!(drawn == read || is_even && read == [0; 4] || is_far_from_voxels, "at {at}");
        }
        boxes.into_iter().for_each(|cells| fill(&mut game, GROUND, cells, Cell::AIR));
        game.settle();
        texture.update(&mut game);
        assert!(texture.0[0].iter().all(|&texel| texel == 0));
    });
}
