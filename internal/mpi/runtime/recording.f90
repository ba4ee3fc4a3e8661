! Writes this rank's counts and elements, for distsim verify --mpi.
module ds_recording
  use, intrinsic :: iso_c_binding, only: c_loc
  use, intrinsic :: iso_fortran_env, only: int8, int64
  use ds_arrays
  implicit none
  private :: c_loc, int8, int64

contains

  subroutine ds_open_record(unit)
    integer, intent(out) :: unit
    character(20) :: name
    write (name, '(a,i0)') 'rank', ds_rank
    open (newunit=unit, file=name, access='stream', status='replace')
    write (unit) ds_messages, ds_bytes
  end subroutine

  subroutine ds_record(unit, a)
    integer, intent(in) :: unit
    type(ds_array), intent(in) :: a
    integer(int8), target :: value(8)
    integer(int64) :: n
    do n = 0, ds_elements(a) - 1
      if (.not. ds_holds(a, ds_index(a, n))) cycle
      call ds_move(transfer(c_loc(value), a%address), a%address + (ds_at(a, ds_index(a, n)) - 1) * a%bytes, int(a%bytes, int64))
      write (unit) value(:a%bytes)
    end do
  end subroutine

end module
