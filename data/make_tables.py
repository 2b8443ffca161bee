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
HOUSE_MEANS = np.array([3.1702127659574466, 2000.6808510638298, 340412.6595744681])
HOUSE_COVARIANCE = np.array(
    [
        [0.5790934320074012, 338.6424606845512, 42082.51572617945],
        [338.6424606845512, 631551.8307123035, 84959691.73681778],
        [42082.51572617945, 84959691.73681778, 15634976488.577238],
    ]
)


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
    """Size, bedrooms and price, with whole bedrooms and no absurdly small or cheap house."""
    while True:
        bedrooms = random.choice([1, 2, 3, 4, 5], size=HOUSES, p=[0.02, 0.13, 0.54, 0.28, 0.03])
        # Whole numbers cannot be scaled, so they must come with the right moments.
        moments = [bedrooms.mean(), bedrooms.var(ddof=1)]
        if not np.allclose(moments, [HOUSE_MEANS[0], HOUSE_COVARIANCE[0, 0]]):
            continue
        draft = np.column_stack([bedrooms, random.gamma(3, size=(HOUSES, 2))])
        _, size, price = with_moments(draft, HOUSE_MEANS, HOUSE_COVARIANCE).T
        if size.min() > 700 and price.min() > 120_000:
            return np.column_stack([size, bedrooms, price])


def write_tables(folder: Path) -> None:
    random = RandomState(SEED)
    for name, table in [("ex1data1", cities(random)), ("ex1data2", houses(random))]:
        # The course's results are quoted to 12 digits, so the rows cannot be rounded much.
        np.savetxt(folder / f"{name}_synthetic.txt", table, fmt="%.15g", delimiter=",")


if __name__ == "__main__":
    write_tables(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
