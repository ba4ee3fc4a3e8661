! The values of the next output statement, on the rank that writes it.
module ds_queue
  use, intrinsic :: iso_fortran_env, only: int64, real32, real64
  implicit none
  private
  public :: ds_put_integer, ds_put_real, ds_put_complex, ds_put_string, ds_integer, ds_real, ds_complex4, ds_complex8, ds_string

  integer(int64), allocatable, save :: queue(:)
  integer(int64), save :: queued = 0, taken = 0

contains

  subroutine ds_put_integer(n)
    integer(int64), intent(in) :: n
    if (.not. allocated(queue)) allocate(queue(64))
    if (taken == queued) then
      taken = 0
      queued = 0
    end if
    if (queued == size(queue, kind=int64)) queue = [queue, queue]
    queued = queued + 1
    queue(queued) = n
  end subroutine

  subroutine ds_put_real(x)
    real(real64), intent(in) :: x
    call ds_put_integer(transfer(x, 0_int64))
  end subroutine

  subroutine ds_put_complex(z)
    complex(real64), intent(in) :: z
    call ds_put_real(real(z))
    call ds_put_real(aimag(z))
  end subroutine

  subroutine ds_put_string(text)
    character(*), intent(in) :: text
    integer :: n
    call ds_put_integer(len(text, int64))
    do n = 1, len(text)
      call ds_put_integer(ichar(text(n:n), int64))
    end do
  end subroutine

  integer(int64) function ds_integer()
    taken = taken + 1
    ds_integer = queue(taken)
  end function

  real(real64) function ds_real()
    ds_real = transfer(ds_integer(), 0.0_real64)
  end function

  ! One for each kind, since gfortran calls a function twice to convert its complex result.
  complex(real64) function ds_complex8()
    real(real64) :: first
    first = ds_real()
    ds_complex8 = cmplx(first, ds_real(), real64)
  end function

  complex(real32) function ds_complex4()
    complex(real64) :: z
    z = ds_complex8()
    ds_complex4 = cmplx(z, kind=real32)
  end function

  function ds_string() result(text)
    character(:), allocatable :: text
    integer :: n
    n = int(ds_integer())
    allocate(character(n) :: text)
    do n = 1, len(text)
      text(n:n) = char(ds_integer())
    end do
  end function

end module
