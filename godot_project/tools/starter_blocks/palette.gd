## The atlas's colours, as ramps from dark to light. Shadows lean to blue and highlights to yellow.

const GRASS: Array[Color] = [
	Color("3f7239"), Color("50873c"), Color("5e9641"), Color("6ca347"), Color("86b654")
]
const LEAF: Array[Color] = [
	Color("28563a"), Color("33693a"), Color("42803e"), Color("579745"), Color("77ad50")
]
const DIRT: Array[Color] = [
	Color("573c30"), Color("6b4a35"), Color("7c583d"), Color("8c6747"), Color("a58260")
]
const STONE: Array[Color] = [
	Color("54565f"), Color("6f7178"), Color("818388"), Color("919294"), Color("a7a7a3")
]
const SAND: Array[Color] = [
	Color("b39a6c"), Color("c8b07d"), Color("d4be8a"), Color("ddc996"), Color("e9d9ab")
]
const GRAVEL: Array[Color] = [
	Color("6e655f"), Color("82786d"), Color("958a7b"), Color("a89d8b"), Color("beb4a1")
]
const SNOW: Array[Color] = [
	Color("bccbdf"), Color("d2deec"), Color("e1e9f2"), Color("ebf0f6"), Color("fafcfd")
]
const BARK: Array[Color] = [
	Color("3c2b26"), Color("50392b"), Color("634732"), Color("76573b"), Color("8a6a47")
]
const WOOD: Array[Color] = [
	Color("6b4830"), Color("946a40"), Color("a97d4b"), Color("b98d57"), Color("cba168")
]
const BRICK: Array[Color] = [
	Color("743a34"), Color("8e4638"), Color("a35540"), Color("b36548"), Color("c57c58")
]
const ROOF: Array[Color] = [
	Color("642f30"), Color("8b3d35"), Color("a94c39"), Color("bf5f41"), Color("d47a50")
]
const PLASTER: Array[Color] = [
	Color("b5a896"), Color("d3c8b2"), Color("ddd3be"), Color("e4dbc7"), Color("ede6d4")
]
const GLASS: Array[Color] = [
	Color("b4e0ee38"), Color("e2f5fa80"), Color("8fb9c9e6"), Color("d5ecf2f0")
]
const WATER: Array[Color] = [
	Color("2673a8bd"), Color("2a7bb0bd"), Color("3589babf"), Color("62addac7")
]
const LAVA: Array[Color] = [
	Color("8f2410"), Color("c9441a"), Color("e86a1f"), Color("f79a30"), Color("ffd061")
]
const LAMP: Array[Color] = [
	Color("2e2529"), Color("4d3a33"), Color("e08a33"), Color("f7ba55"), Color("ffe9a8")
]
const LANTERN: Array[Color] = [
	Color("3a3a3a"), Color("5c5c5c"), Color("c4c4c4"), Color("e4e4e4"), Color("ffffff")
]
const POPPY: Array[Color] = [Color("3a2430"), Color("a82c35"), Color("d8443a"), Color("f27552")]
const DAISY: Array[Color] = [Color("d9962e"), Color("f5c842"), Color("d5d9e0"), Color("faf8ee")]
const COAL: Array[Color] = [Color("1d1c24"), Color("2c2b33"), Color("45454f")]
const IRON: Array[Color] = [Color("8a5a44"), Color("c08a66"), Color("e6bb98")]
const GOLD: Array[Color] = [Color("b07a1e"), Color("edbb35"), Color("fff08f")]
const CRYSTAL: Array[Color] = [Color("2a86b8"), Color("5fdcee"), Color("e0ffff")]
const SANDSTONE: Array[Color] = [
	Color("9c7a50"), Color("b8955f"), Color("c9a76e"), Color("d5b77e"), Color("e3ca94")
]
const CACTUS: Array[Color] = [
	Color("2c5e3f"), Color("3a7746"), Color("4b8f4f"), Color("66a65a"), Color("ece3b4")
]
const FOREST_GRASS: Array[Color] = [
	Color("2c5533"), Color("386636"), Color("43743a"), Color("4f813e"), Color("669647")
]
const LITTER: Array[Color] = [Color("54452c"), Color("75592f"), Color("94713a")]
const PINE: Array[Color] = [
	Color("173a36"), Color("1f493c"), Color("2a5b44"), Color("39704d"), Color("52895b")
]
const BIRCH_BARK: Array[Color] = [
	Color("36333a"), Color("6b6664"), Color("c5c1b6"), Color("dcd8cb"), Color("eeebdf")
]
const BIRCH_WOOD: Array[Color] = [
	Color("8f7750"), Color("b59c6c"), Color("c8b07e"), Color("d6c08f"), Color("e3d0a2")
]
const BIRCH_LEAF: Array[Color] = [
	Color("416f38"), Color("54843b"), Color("6c9c41"), Color("89b44b"), Color("b0cc62")
]
const PATH: Array[Color] = [
	Color("75593d"), Color("8d7049"), Color("9d8055"), Color("aa8e61"), Color("bfa679")
]
const WHEAT: Array[Color] = [
	Color("857a34"), Color("a8913b"), Color("c9a742"), Color("e0c055"), Color("f2dc82")
]
const ICE: Array[Color] = [
	Color("86b6e0dc"), Color("97c4e8d6"), Color("a8d1eed6"), Color("c4e3f5e0"), Color("eaf7fdf0")
]
const WINDOW: Array[Color] = [Color("4f7f9c"), Color("76a9c2"), Color("c3e2ec")]
