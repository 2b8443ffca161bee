"""Write the two synthetic tables that stand in for the course's files.

Every least-squares result depends only on the row count, the column means and the covariance. So
random rows that are given the course's means and covariance give the course's results.

    python data/make_tables.py [FOLDER]
"""

import sys
from pathlib import Path

import numpy as np
from numpy.random import RandomState  # unlike Generator, it gives the same numbers in every version

SEED = 1

# Columns: population in 10,000s, profit in $10,000s.
CITIES = 97
CITY_MEANS = np.array([8.1598, 5.83913505154639])
CITY_COVARIANCE = np.array(
    [
        [14.975998519375, 17.86687008894792],
        [17.86687008894792, 30.362990121429423],
    ]
)

# Columns: bedrooms, size in square feet, price in dollars.
HOUSES = 47
HOUSE_SUMS = np.array([149, 94_032, 15_999_395])
HOUSE_PRODUCTS = np.array(
    [
        [499, 313_679, 52_657_282],
        [313_679, 217_179_406, 35_917_829_025],
        [52_657_282, 35_917_829_025, 6_165_605_522_007],
    ]
)
HOUSE_MEANS = HOUSE_SUMS / HOUSES
HOUSE_COVARIANCE = (HOUSE_PRODUCTS - np.outer(HOUSE_SUMS, HOUSE_MEANS)) / (HOUSES - 1)


def with_moments(draft: np.ndarray, means: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    """Mix the draft's columns to have these moments. The first is only shifted and scaled."""
    white = np.linalg.solve(np.linalg.cholesky(np.cov(draft.T)), (draft - draft.mean(axis=0)).T)
    return means + (np.linalg.cholesky(covariance) @ white).T


def cities(random: RandomState) -> np.ndarray:
    """Population and profit: many small cities and a few large ones."""
    while True:
        draft = np.column_stack([random.gamma(0.8, size=CITIES), random.normal(size=CITIES)])
        table = with_moments(draft, CITY_MEANS, CITY_COVARIANCE)
        if table[:, 0].max() < 24 and table[:, 1].min() > -4:
            return table


def houses(random: RandomState) -> np.ndarray:
    """Size, bedrooms and price, with no absurdly small or cheap house.

    Sizes and bedrooms are whole, so X'X is the course's to the last bit. That matters because its
    pseudo-inverse magnifies rounding errors into the last digits of the published weights.
    """
    while True:
        bedrooms = random.choice([1, 2, 3, 4, 5], size=HOUSES, p=[0.02, 0.13, 0.54, 0.28, 0.03])
        if (bedrooms.sum(), bedrooms @ bedrooms) != (HOUSE_SUMS[0], HOUSE_PRODUCTS[0, 0]):
            continue
        draft = np.column_stack([bedrooms, random.gamma(3, size=(HOUSES, 2))])
        _, size, price = with_moments(draft, HOUSE_MEANS, HOUSE_COVARIANCE).T
        if size.min() > 700 and price.min() > 120_000:
            break
    size = whole_sizes(size, bedrooms, random)
    draft = np.column_stack([bedrooms, size, price])
    price = with_moments(draft, HOUSE_MEANS, HOUSE_COVARIANCE)[:, 2]
    return np.column_stack([size, bedrooms, price])


def whole_sizes(size: np.ndarray, bedrooms: np.ndarray, random: RandomState) -> np.ndarray:
    """Round each size up or down at random until the moments happen to survive."""
    while True:
        tries = np.floor(size + random.uniform(size=(10_000, HOUSES)))
        moments = np.column_stack([tries.sum(axis=1), tries @ bedrooms, (tries**2).sum(axis=1)])
        exact = (moments == [HOUSE_SUMS[1], *HOUSE_PRODUCTS[1, :2]]).all(axis=1)
        if exact.any():
            return tries[exact][0]


def write_tables(folder: Path) -> None:
    random = RandomState(SEED)
    for name, table in [("ex1data1", cities(random)), ("ex1data2", houses(random))]:
        # The course's results are quoted to 12 digits, so the rows cannot be rounded much.
        np.savetxt(folder / f"{name}_synthetic.txt", table, fmt="%.15g", delimiter=",")


if __name__ == "__main__":
    write_tables(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
