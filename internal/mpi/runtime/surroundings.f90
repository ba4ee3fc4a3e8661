! Random numbers, timers and input, the same on every rank and in distsim itself.
module ds_surroundings
  use, intrinsic :: iso_fortran_env, only: int64, real64
  implicit none
  private
  public :: ds_random, ds_clock, ds_real_time, ds_part, ds_feed, ds_seek

  ! Timers tell the true time where it decides nothing.
  logical, save :: ds_real_time = .false.

contains

  ! The nth number of a fixed sequence.
  pure real(real64) function ds_random(n)
    integer(int64), intent(in) :: n
    integer(int64), parameter :: words = 2_int64**32, steps = 2_int64**23
    integer(int64) :: x
    integer :: round
    x = mod(mod(n, words) + n / words + 1, words)
    do round = 1, 3
      x = mod(ieor(x, shiftr(x, 16)) * 73244475, words)
    end do
    ds_random = (real(mod(ieor(x, shiftr(x, 16)), steps), real64) + 0.5_real64) / real(steps, real64)
  end function

  ! The seconds at the nth look at a timer.
  real(real64) function ds_clock(n)
    integer(int64), intent(in) :: n
    integer(int64), save :: start = -1
    integer(int64) :: now, rate
    ds_clock = real(n, real64) / 8
    if (.not. ds_real_time) return
    call system_clock(now, rate)
    if (start < 0) start = now
    ds_clock = real(now - start, real64) / real(rate, real64)
  end function

  pure function ds_part(text, first, last)
    character(*), intent(in) :: text
    integer, intent(in) :: first, last
    character(max(0, last - first + 1)) :: ds_part
    ds_part = text(first:last)
  end function

  subroutine ds_feed(unit)
    integer, intent(out) :: unit
    open (newunit=unit, status='scratch')
  end subroutine

  subroutine ds_seek(unit, records)
    integer, intent(in) :: unit, records
    integer :: n
    rewind (unit)
    do n = 1, records
      read (unit, *)
    end do
  end subroutine

end module
