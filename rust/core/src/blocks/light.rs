/// What a block does to voxel light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BlockLight {
    /// Its own level, up to [`Self::MAX`].
    pub emission: u8,
    /// The share of that in red, green and blue, from 0 to 1.
    pub color: [f32; 3],
    /// What light loses on entering it. None leaves that to its shape.
    pub absorption: Option<u8>,
}

impl Default for BlockLight {
    fn default() -> Self {
        Self { emission: 0, color: [1.0; 3], absorption: None }
    }
}

impl BlockLight {
    /// The highest level of light.
    pub const MAX: u8 = 15;

    /// The level at which each channel starts.
    pub fn levels(&self) -> [u8; 3] {
        self.color.map(|share| (f32::from(self.emission) * share + 0.5) as u8)
    }
}
