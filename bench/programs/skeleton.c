/* The messages of jacobi.f90 on a square grid, for SMPI, with no computation.
 * Arguments: the side of the grid, the extent of the array, the steps. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

/* The interior points of one block, along one dimension. */
static int interior(int coordinate, int side, int n) {
  return n / side - (coordinate == 0) - (coordinate == side - 1);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int side = atoi(argv[1]), n = atoi(argv[2]), steps = atoi(argv[3]), rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int x = rank % side, y = rank / side, peers[4], lengths[4], count = 0;
  int exists[4] = {y > 0, x > 0, x < side - 1, y < side - 1}, offsets[4] = {-side, -1, 1, side};
  for (int d = 0; d < 4; d++) {
    if (exists[d]) {
      peers[count] = rank + offsets[d];
      lengths[count++] = interior(d == 0 || d == 3 ? x : y, side, n);
    }
  }

  /* A shared buffer lets SMPI skip copying the data. */
  double *buffer = SMPI_SHARED_MALLOC(sizeof(double) * n);
  long received[2] = {0, 0}, total[2];
  for (int t = 0; t < steps; t++) {
    for (int d = 0; d < count; d++) {
      MPI_Send(buffer, lengths[d], MPI_DOUBLE, peers[d], 0, MPI_COMM_WORLD);
    }
    for (int d = 0; d < count; d++) {
      MPI_Recv(buffer, lengths[d], MPI_DOUBLE, peers[d], 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      received[0]++;
      received[1] += lengths[d] * sizeof(double);
    }
  }

  MPI_Reduce(received, total, 2, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) {
    printf("messages %ld bytes %ld\n", total[0], total[1]);
  }
  SMPI_SHARED_FREE(buffer);
  MPI_Finalize();
  return 0;
}
