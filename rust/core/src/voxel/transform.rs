use glam::{IVec3, Mat3, Vec3};

use super::Face;
use super::limits::{InputError, check_range};

/// One of the 48 orientations of a cell, as a 7-bit code: tip, then turn, then flip.
///
/// Two codes reach each orientation. Composing gives the *canonical* one, without
/// [`Self::FLIP_Z`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Transform(u8);

const TIP_BITS: u8 = 0b110_0000;

/// Where each code sends +X, +Y and +Z.
const AXES: [[Face; 3]; Transform::CODES] = {
    let mut table = [[Face::PosX; 3]; Transform::CODES];
    let mut code = 0;
    while code < Transform::CODES {
        let bits = code as u8;
        table[code] = [image(bits, Face::PosX), image(bits, Face::PosY), image(bits, Face::PosZ)];
        code += 1;
    }
    table
};

const fn send(axes: [Face; 3], face: Face) -> Face {
    let image = axes[face.axis()];
    if face.is_positive() { image } else { image.opposite() }
}

const fn image(code: u8, mut face: Face) -> Face {
    use Face::{NegY, NegZ, PosX, PosY, PosZ};
    if code & Transform::TIP_X.0 != 0 {
        face = send([PosX, PosZ, NegY], face);
    } else if code & Transform::TIP_Z.0 != 0 {
        face = send([NegY, PosX, PosZ], face);
    }
    let mut turns = code & 3;
    while turns > 0 {
        face = send([NegZ, PosY, PosX], face);
        turns -= 1;
    }
    let flip = [Transform::FLIP_X, Transform::FLIP_Y, Transform::FLIP_Z][face.axis()];
    if code & flip.0 != 0 { face.opposite() } else { face }
}

impl Transform {
    /// Stored codes are below this.
    pub const CODES: usize = TIP_BITS as usize;
    /// Leaves a voxel as it is.
    pub const IDENTITY: Self = Self(0);
    /// A quarter turn about Y, which sends +Z to +X.
    pub const TURN_90: Self = Self(1);
    /// A half turn about Y.
    pub const TURN_180: Self = Self(2);
    /// Three quarter turns about Y.
    pub const TURN_270: Self = Self(3);
    /// Mirrors X.
    pub const FLIP_X: Self = Self(1 << 2);
    /// Mirrors Y.
    pub const FLIP_Y: Self = Self(1 << 4);
    /// Mirrors Z.
    pub const FLIP_Z: Self = Self(1 << 3);
    /// Tips the top to face +Z.
    pub const TIP_X: Self = Self(1 << 5);
    /// Tips the top to face +X.
    pub const TIP_Z: Self = Self(2 << 5);

    /// A caller's code, 0 to 127.
    #[inline]
    pub fn new(name: &'static str, code: i64) -> Result<Self, InputError> {
        check_range(name, code, 0..=127).map(Self::from_bits)
    }

    /// The low seven bits as a code. Both tips at once mean none.
    #[inline]
    pub const fn from_bits(bits: u32) -> Self {
        let code = (bits & 0x7F) as u8;
        Self(if code & TIP_BITS == TIP_BITS { code & !TIP_BITS } else { code })
    }

    /// The 7-bit code.
    pub const fn code(self) -> u8 {
        self.0
    }

    /// The canonical code of each orientation.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..TIP_BITS).filter(|code| code & Self::FLIP_Z.0 == 0).map(Self)
    }

    /// The canonical code of the same orientation: mirroring Z is a half turn and mirroring X.
    #[inline]
    pub const fn canonical(self) -> Self {
        const SWAP: u8 = Transform::FLIP_Z.0 | Transform::FLIP_X.0 | Transform::TURN_180.0;
        if self.0 & Self::FLIP_Z.0 == 0 { self } else { Self(self.0 ^ SWAP) }
    }

    fn axes(self) -> [Face; 3] {
        AXES[usize::from(self.0)]
    }

    fn with_axes(axes: [Face; 3]) -> Self {
        Self::all().find(|t| t.axes() == axes).expect("the 48 codes reach every orientation")
    }

    /// Where this sends `face`.
    #[inline]
    pub fn face(self, face: Face) -> Face {
        send(self.axes(), face)
    }

    /// The face that this sends to `face`.
    #[inline]
    pub fn source_face(self, face: Face) -> Face {
        let axes = self.axes();
        let axis = axes.iter().position(|image| image.axis() == face.axis()).unwrap_or_default();
        Face::on_axis(axis, axes[axis] == face)
    }

    /// Where this sends an offset from the centre.
    pub fn offset(self, offset: IVec3) -> IVec3 {
        let [x, y, z] = self.axes().map(Face::normal);
        x * offset.x + y * offset.y + z * offset.z
    }

    /// This, followed by `next`.
    pub fn then(self, next: Self) -> Self {
        Self::with_axes(self.axes().map(|face| next.face(face)))
    }

    /// The transform that undoes this.
    pub fn inverse(self) -> Self {
        Self::with_axes([Face::PosX, Face::PosY, Face::PosZ].map(|face| self.source_face(face)))
    }

    /// Whether it swaps left and right, and so reverses winding.
    pub fn is_mirrored(self) -> bool {
        (self.0 & (Self::FLIP_X.0 | Self::FLIP_Y.0 | Self::FLIP_Z.0)).count_ones() % 2 == 1
    }

    /// The same as a matrix.
    pub fn matrix(self) -> Mat3 {
        let [x, y, z] = self.axes().map(|face| face.normal().as_vec3());
        Mat3::from_cols(x, y, z)
    }

    /// The orientation nearest to `matrix`, whatever its scale.
    pub fn nearest(matrix: Mat3) -> Self {
        let columns = [0, 1, 2].map(|axis| matrix.col(axis).normalize_or_zero());
        Self::best(Self::all(), |t| {
            (0..3).map(|axis| t.matrix().col(axis).dot(columns[axis])).sum()
        })
    }

    /// The turn about Y that sends +Z, towards which slopes rise, nearest to `direction`.
    pub fn facing(direction: Vec3) -> Self {
        Self::best((0..4).map(Self), |t| t.face(Face::PosZ).normal().as_vec3().dot(direction))
    }

    /// The first of the candidates with the highest score.
    fn best(candidates: impl Iterator<Item = Self>, score: impl Fn(Self) -> f32) -> Self {
        candidates
            .reduce(|best, t| if score(t) > score(best) { t } else { best })
            .unwrap_or_default()
    }
}
