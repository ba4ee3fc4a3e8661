! Books each rank's time to accounts. Account 0 is for what the simulation does not time.
module ds_stopwatch
  use, intrinsic :: iso_fortran_env, only: error_unit, real64
  use mpi
  use ds_world, only: ds_rank
  implicit none
  private
  public :: ds_open_accounts, ds_book, ds_line_up, ds_close_accounts

  real(real64), allocatable, save :: spent(:)
  real(real64), save :: since = 0
  integer, save :: current = 0

contains

  subroutine ds_open_accounts(last)
    integer, intent(in) :: last
    allocate(spent(0:last))
    spent = 0
    call ds_line_up()
  end subroutine

  ! Time goes to this account from now on.
  subroutine ds_book(account)
    integer, intent(in) :: account
    real(real64) :: now
    now = MPI_Wtime()
    spent(current) = spent(current) + (now - since)
    since = now
    current = account
  end subroutine

  ! The ranks start level, as their simulated clocks do. The first barrier may have to connect them.
  subroutine ds_line_up()
    integer :: error
    call MPI_Barrier(MPI_COMM_WORLD, error)
    call MPI_Barrier(MPI_COMM_WORLD, error)
    call ds_book(1)
  end subroutine

  subroutine ds_close_accounts()
    real(real64), allocatable :: own(:), longest(:)
    integer :: error
    call ds_book(0)
    allocate(own(ubound(spent, 1)), longest(ubound(spent, 1)))
    own(1) = sum(spent(1:))
    own(2:) = spent(2:)
    call MPI_Reduce(own, longest, size(own), MPI_DOUBLE_PRECISION, MPI_MAX, 0, MPI_COMM_WORLD, error)
    if (ds_rank == 0) write (error_unit, '(a,*(es13.6))') 'distsim: measured seconds:', longest
  end subroutine

end module
